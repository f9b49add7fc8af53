from gaelib.cli import main

main()
