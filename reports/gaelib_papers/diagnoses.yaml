# Why a cell is below its quoted figure by over two points. A cell goes to the first entry in which
# one of `cells` fits it. `checks` names other shipped runs of the same cell to show beside it.
- title: The probe stops short
  text: The released probe takes 100 steps, too few for embeddings that are small or share a large
    offset. Standardising their columns closes GAE_f's gap and part of the others. The authors of
    CCA-SSG and SUGRL have probes of their own.
  cells:
    - {task: [node_classification], method: [gae_f], dataset: [Cora]}
    - {task: [node_classification], method: [cca_ssg, sugrl], dataset: [Computers]}
  checks: [variant: probe_standardize=True]

- title: GAE depends on its seed on the Amazon graphs
  text: In the runs that score lowest, validation accuracy is still rising when the released schedule
    ends. The other seeds on Photo are level with plain PyG's one, and near the quoted figure. The
    probe is not the cause.
  cells: [{task: [node_classification], method: [gae], dataset: [Photo, Computers]}]
  checks: [variant: plain PyG, variant: probe_standardize=True]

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
    graphs. On CiteSeer, plain PyG falls as short with them as we do. A shorter schedule suits
    S2GAE better there.
  cells:
    - {task: [node_classification], method: [s2gae, maskgae, lrgae7], dataset: [CiteSeer]}
  checks: [variant: plain PyG, variant: "epochs=50,eval_every=10"]

- title: Three clusters on PubMed
  text: Some seeds land in a much worse partition, in plain PyG too, so our spread is many times the
    quoted one. The released script's `--runs` repeats k-means on one trained model, which would not
    show that.
  cells: [{task: [clustering], method: [gae, lrgae7, lrgae8], dataset: [PubMed]}]
  checks: [variant: plain PyG, variant: normalize_embedding=True]

- title: GAE_f hardly trains
  text: At its released settings its embeddings stay small, and its clusters are near chance. Without
    the weight decay it passes the quoted figure.
  cells: [{task: [clustering], method: [gae_f], dataset: [Cora]}]
  checks: [variant: weight_decay=0.0]

- title: k-means also sees the lengths of the rows
  text: A row's length can follow its node's degree more than its class. Scaling the rows to length 1
    closes most or all of these gaps. The released scripts have such an option, off by default, and
    we cannot tell whether the paper used it. Clustering has no validation set on which to choose it,
    so our cells keep the default.
  cells:
    - {task: [clustering], method: [gae], dataset: [Computers, CS, Physics], preset: [paper]}
    - {task: [clustering], method: [lrgae6, lrgae7], dataset: [Computers], preset: [paper]}
    - {task: [clustering], method: [s2gae], dataset: [PubMed], preset: [paper]}
  checks: [variant: normalize_embedding=True]

- title: NMI on Physics, with no cause found
  text: We compared our evaluator with the released one and found no fault, and the same model
    reproduces its quoted accuracy. Rows of length 1 do worse here. The released script trains
    one model, so a quoted figure may be one seed's.
  cells: [{task: [clustering], dataset: [Physics], preset: [paper]}]
  checks: [variant: normalize_embedding=True]

- title: Our cheap recipes are chosen for the probe, not for k-means
  text: >-
    Clustering takes the recipe of node classification, which on the Amazon graphs is one layer on
    a short schedule for the feature methods. A probe finds the classes in those embeddings, but
    k-means does not. For those, the cause is the recipe: GraphMAE on Photo falls as far with it,
    and reproduces both its quoted accuracy and its NMI at the authors' settings. Rows of length 1
    recover part of the loss on the Amazon graphs, and little elsewhere.
  cells: [{task: [clustering], preset: [tuned]}]
  checks: [variant: normalize_embedding=True]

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
    Our optimistic reading, on their split, closes part of the gap. That split is random, and over
    ten seeds of `lrgae8` with `tuned` the reading spans more than what is left, so a cell of one seed
    cannot settle it. S2GAE also has our cheap recipe.
  cells: [{dataset: [DBLP]}]

- title: AUG-MAE follows its own paper
  text: The released schedule leaves its valid range, so we do not copy it. This is another model
    than the quoted one, on one seed.
  cells: [{method: [augmae], preset: [paper]}]
  checks: [preset: tuned]

- title: GiGaMAE's links are scored by our rule
  text: Its released link script does not run, so we score by the dot product, as for the other
    feature methods. Its loss sees only directions, and with the cosine our cheap recipe closes half
    of each gap or more.
  cells: [{task: [link_prediction], method: [gigamae]}]
  checks: [{preset: tuned, variant: normalize_embedding=True}]

- title: GRACE's released settings are for another split
  text: Its authors trained their probe on a random tenth of CiteSeer, nearly three times the labels
    of the public split. The probe's steps are not the cause; one wider layer does better.
  cells: [{method: [grace], dataset: [CiteSeer], preset: [paper]}]
  checks: [variant: probe_standardize=True, preset: tuned]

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
  checks: [variant: lr=0.003, variant: input_dropout=0.8, variant: probe_standardize=True,
           variant: "dropout=0.4,weight_decay=0.005", preset: tuned]

- title: BGRL has a hundredth of its schedule
  text: Its authors train for 10,000 epochs, and released no settings for Cora. On Computers they train
    their probe on twice our share of the labels. Four times our epochs do not help there, and a
    stronger decay in the probe closes a third of the gap on Cora. The same code is within the
    tolerance on CiteSeer, Photo and CS.
  cells: [{method: [bgrl]}]
  checks: [variant: probe_decay=0.05, variant: "epochs=400,eval_every=100"]

- title: Our cheap recipes are short
  text: They train a smaller model for a fraction of the authors' epochs, and on collections they are
    read at the last epoch, so these gaps say little about the papers. The feature methods reach
    their quoted figures on MUTAG, where we could afford the authors' settings.
  cells: [{preset: [tuned]}]
  checks: [variant: pooling=sum]
