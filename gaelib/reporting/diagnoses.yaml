# Why a cell is below its quoted figure by over two points. A cell goes to the first entry in which
# one of `cells` fits it. `checks` names other shipped runs of the same cell to show beside it.
- title: The probe stops short
  text: The released probe takes 100 steps, too few for embeddings that are small or share a large
    offset. Standardising their columns shows what they hold. CCA-SSG's authors take 2,000 steps.
  cells:
    - {task: [node_classification], method: [gae_f], dataset: [Cora]}
    - {task: [node_classification], method: [cca_ssg], dataset: [Computers]}
  checks: [variant: probe_standardize=True]

- title: GAE is still learning on the Amazon graphs
  text: In every run, its validation accuracy is highest at the end of the released schedule and
    still rising. The probe is not the cause.
  cells: [{task: [node_classification], method: [gae], dataset: [Photo, Computers]}]
  checks: [variant: probe_standardize=True]

- title: MaskGAE's released settings collapse on the Amazon graphs
  text: At the released learning rate, training on dense features is unstable, and the loss can stay
    at or near chance. That happens in plain PyG too. Our `tuned` preset has a lower rate.
  cells: [{method: [maskgae], dataset: [Photo, Computers], preset: [paper]}]
  checks: [variant: plain PyG, preset: tuned]

- title: PubMed's features are small
  text: They are TF-IDF weights, far below the ones and zeros of the other graphs, and the released
    settings learn slowly from them. Scaling them closes all or part of each gap.
  cells:
    - {task: [node_classification, link_prediction], dataset: [PubMed], preset: [paper],
       method: [gae, maskgae, lrgae6, lrgae7, lrgae8, vgae, arvga]}
  checks: [variant: plain PyG, variant: scale_features=True, preset: tuned]

- title: The released settings are the same for every graph
  text: The lrGAE paper says that it tuned each method, while its scripts hold one setting for all
    graphs. On CiteSeer, plain PyG falls as short with them as we do.
  cells:
    - {task: [node_classification], method: [s2gae, maskgae, lrgae7], dataset: [CiteSeer]}
  checks: [variant: plain PyG]

- title: Three clusters on PubMed
  text: Some seeds land in a much worse partition, in plain PyG too, so our spread is many times the
    quoted one. The released script's `--runs` repeats k-means on one trained model, which would not
    show that.
  cells: [{task: [clustering], method: [gae, lrgae7, lrgae8], dataset: [PubMed]}]
  checks: [variant: plain PyG]

- title: Other NMI gaps, with no cause found
  text: We compared our evaluator with the released one and found no fault. Single random starts
    of k-means, as released, do not close the gaps that we tried. These cells have one to
    three seeds, and GAE_f on Cora hardly trains at its released settings.
  cells: [{task: [clustering], preset: [paper]}]

- title: Our cheap recipes are chosen for the probe, not for k-means
  text: >-
    Clustering takes the recipe of node classification, which on the Amazon graphs is one layer on
    a short schedule for the feature methods. A probe finds the classes in those embeddings, but
    k-means does not. For those, the cause is the recipe: GraphMAE on Photo falls as far with it,
    and reproduces both its quoted accuracy and its NMI at the authors' settings.
  cells: [{task: [clustering], preset: [tuned]}]

- title: The best of twenty checkpoints on 188 graphs
  text: On MUTAG one graph is half a point. The released script draws new folds at each checkpoint and
    reports the best score, which gains more than our optimistic reading, whose folds are fixed.
  cells: [{dataset: [MUTAG], preset: [paper]}]

- title: The supervised rows come from other code
  text: The lrGAE paper does not list their settings. Ours are the HGB benchmark's, on PyG's layers, and
    stop on validation accuracy. HGB's R-GCN sees no features; given them, it is level with the
    quoted figures.
  cells: [{method: [rgcn, han, hgt, shgn]}]
  checks: [variant: typed_inputs=given]

- title: A smaller training set on DBLP
  text: The quoted autoencoders train their probe on 60% of the nodes, and ours on the public split.
    Our optimistic reading, on their split, closes part of the gap. The rest is unexplained, and
    these cells have one seed.
  cells: [{dataset: [DBLP]}]

- title: AUG-MAE follows its own paper
  text: The released schedule leaves its valid range, so we do not copy it. This is another model
    than the quoted one, on one seed.
  cells: [{method: [augmae], preset: [paper]}]

- title: The first autoencoders on CiteSeer
  text: These are Kipf and Welling's settings for links, with 16 columns. The colaGAE paper does not
    say what its rows used. Our sampled loss is not the cause, since the exact one scores alike.
  cells: [{method: [gae_dot, vgae], dataset: [CiteSeer]}]
  checks: [variant: pair_sample=0]

- title: colaGAE is our reading
  text: There is no released code, and the paper leaves out most settings; ours come from small
    searches. The loss is tested against the dense formula. The other first encoders run on the
    settings that were searched for the GCN.
  cells:
    - method: [colagae, "colagae[gcn]", "colagae[mlp]", "colagae[gat]", "colagae[sage]",
               "colagae[grace]"]
  checks: [variant: lr=0.003, preset: tuned]

- title: BGRL on Cora, with no cause found
  text: Its authors released no settings for this graph, and a longer schedule does not help ours.
    The same code is within the tolerance on CiteSeer, Photo and CS.
  cells: [{method: [bgrl], dataset: [Cora]}]
  checks: [variant: epochs=500]

- title: Our cheap recipes are short
  text: They train a smaller model for a fraction of the authors' epochs, a hundredth for BGRL, so
    these gaps say little about the papers. The same code reaches quoted figures where we could
    afford the authors' settings, as with GiGaMAE's links on Cora, GraphMAE on Photo and the
    feature methods on MUTAG. Most of these cells have no check of their own.
  cells: [{preset: [tuned]}]
  checks: [variant: epochs=80]
