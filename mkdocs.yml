site_name: gaelib
use_directory_urls: false  # so that site/index.html opens from the disk
hooks: [docs/hooks.py]
exclude_docs: "*.py"
theme:
  name: mkdocs
  color_mode: auto
  navigation_depth: 3
  user_color_mode_toggle: true
  highlightjs: false  # it would be fetched from a network; Pygments does the job
markdown_extensions: [pymdownx.superfences, pymdownx.highlight]
extra_css: [code.css]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            show_root_heading: true
            show_source: false
            separate_signature: true
            inherited_members: true
            show_bases: false
            show_root_full_path: false
            heading_level: 3
            members_order: source
            merge_init_into_class: true
nav:
  - Home: index.md
  - Use:
      - notebooks.md
      - own-graph.md
      - links.md
      - files.md
      - scale.md
      - tuning.md
  - Extend:
      - add-a-method.md
      - add-a-task.md
      - development.md
  - Look up:
      - protocols.md
      - methods.md
      - colagae.md
      - settings.md
      - records.md
  - Report: report.md
  - API: api.md
