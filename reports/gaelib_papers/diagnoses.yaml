# Why a cell is below its quoted figure by over two points. A cell goes to the first entry that it
# fits. An entry with a `check`, a change to the run, takes only the cells where that run is shipped
# and closes a third of the gap or more, so the records keep each text true.
- title: The method's own settings do better
  text: The lrGAE scripts hold one setting for all graphs. These cells come nearer with the settings of
    the method's own repository.
  cells: {preset: [paper]}
  check: {preset: original}

- title: k-means also sees the lengths of the rows
  text: A row's length can follow its node's degree more than its class. The released scripts have an
    option that scales rows to length 1, off by default, and we cannot tell whether the paper used it.
    Clustering has no validation set on which to choose it, so our cells keep the default.
  cells: {task: [clustering]}
  check: {variant: normalize_embedding=True}

- title: PubMed's features are small
  text: They are TF-IDF weights, far below the ones and zeros of the other graphs, and the released
    settings learn slowly from them.
  cells: {dataset: [PubMed]}
  check: {variant: scale_features=True}

- title: GAE_f hardly trains
  text: Its released weight decay keeps its embeddings small.
  cells: {method: [gae_f]}
  check: {variant: weight_decay=0.0}

- title: GiGaMAE's links are scored by our rule
  text: Its released link script does not run, so we score by the dot product, as for the other
    feature methods. Its loss sees only directions.
  cells: {task: [link_prediction], method: [gigamae]}
  check: {preset: tuned, variant: normalize_embedding=True}

- title: RGCN sees no features
  text: The lrGAE paper does not list its supervised rows' settings. Ours are the HGB benchmark's, in
    which RGCN gets node identities alone.
  cells: {method: [rgcn]}
  check: {variant: typed_inputs=given}

- title: colaGAE is our reading
  text: There is no released code, and the paper leaves out most settings; ours come from small
    searches. The other first encoders run on the settings that were searched for the GCN.
  cells:
    method: [colagae, "colagae[gcn]", "colagae[mlp]", "colagae[gat]", "colagae[sage]", "colagae[grace]"]

- title: The settings are ours
  text: The authors' settings have not been run for these cells, or there are none for this data set.
    Our own are mostly far cheaper, so these gaps say little about the papers.
  cells: {authors: [false]}

- title: AUG-MAE follows its own paper
  text: The schedule in the lrGAE code leaves its valid range, so we do not copy it. This is another
    model than the quoted one.
  cells: {method: [augmae]}

- title: Too few seeds to tell
  text: These verdicts are provisional, and we have not looked for a cause.
  cells: {provisional: [true]}

- title: No cause found
  text: These have the authors' settings and three seeds or more. The optimistic reading shows how much of
    each gap is the protocol's.
  cells: {verdict: [below]}
