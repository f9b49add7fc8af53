# Why a cell is below its quoted figure by over two points. A cell goes to the first entry that it
# fits. An entry with a `check`, a change to the run, takes only the cells where that run is shipped
# and closes a third of the gap or more, so the records keep each text true.
- title: The settings are ours
  text: The authors' settings have not been run for these cells, or there are none for this data set.
    Our own are mostly far cheaper, so these gaps say little about the papers.
  cells: {authors: [false]}
  but_for: [colagae, "colagae[gcn]", "colagae[mlp]", "colagae[gat]", "colagae[sage]", "colagae[grace]"]

- title: The authors' way of reading a run
  text: The same runs come nearer when they are read as the lrGAE scripts read them. That means their
    classifier and a checkpoint chosen on test data or, for links, an encoder that sees the validation
    edges.
  cells: {table: [lrGAE 3, lrGAE 4, lrGAE 9, lrGAE 10, lrGAE 11]}
  but_for: [rgcn, han, hgt, shgn]  # those scripts have no supervised rows
  check: optimistic

- title: The method's own settings do better
  text: The lrGAE scripts hold one setting for all graphs. These cells come nearer with the settings of
    the method's own repository.
  cells: {preset: [paper]}
  check: {preset: original}

- title: The probe and the checkpoint
  text: The colaGAE paper does not describe its classifier, and several of its rows are other authors'
    figures. These cells come nearer under our optimistic reading. That shows what a protocol can be
    worth, not that those authors chose on test data.
  cells: {table: [colaGAE 2, colaGAE 3, colaGAE 4]}
  but_for: [mlp, gcn, gat]  # a supervised row has one reading
  check: optimistic

- title: Our colaGAE is narrow
  text: Its paper finds that width helps, but names one only for Cora. Ours are 128 or 300.
  cells: {method: [colagae, "colagae[gcn]", "colagae[mlp]", "colagae[gat]", "colagae[sage]", "colagae[grace]"]}
  check: {variant: width=512}

- title: colaGAE's other encoders need a lower learning rate
  text: We searched its settings with a GCN, and the other encoders inherit them. This rate is the
    lowest in its paper's grid.
  cells: {method: ["colagae[mlp]", "colagae[gat]", "colagae[sage]", "colagae[grace]"]}
  check: {variant: lr=0.001}

- title: The lengths of the rows count
  text: k-means and the dot product see a row's length, which can follow its node's degree more than its
    class. The released scripts have an option that scales rows to length 1, off by default, and we
    cannot tell whether the paper used it. Clustering has no validation set on which to choose it, so
    our cells keep the default. GiGaMAE's released link script does not run, so the dot product is our
    rule there.
  cells: {task: [clustering, link_prediction]}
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

- title: The learning rate is too high
  text: The lrGAE scripts train the structure autoencoders at 0.01 on every graph.
  cells: {method: [gae, maskgae, lrgae6, lrgae7, lrgae8]}
  check: {variant: lr=0.003}

- title: The released encoder is narrow
  text: These methods were released for links, with codes of 16 or 32 numbers. The colaGAE paper does
    not give the width at which they classify nodes.
  cells: {method: [gae_dot, vgae, arga, arvga]}
  check: {variant: "hidden_width=256,width=128"}

- title: RGCN sees no features
  text: The lrGAE paper does not list its supervised rows' settings. Ours are the HGB benchmark's, in
    which RGCN gets node identities alone.
  cells: {method: [rgcn]}
  check: {variant: typed_inputs=given}

- title: No cause found
  text: No check that we ran closes a third of these gaps. colaGAE has no released code, and its paper leaves out
    most settings, so its gaps may be ours. AUG-MAE follows its own paper, because the schedule in the
    lrGAE code leaves its valid range. A gap on one seed may be chance.
  cells: {verdict: [below, protocol]}
  list_checks: true
