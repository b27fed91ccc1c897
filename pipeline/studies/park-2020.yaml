# The claims of Park, Kwon and Lee (2020), "POSTECH Submission on Duolingo Shared Task". See docs/studies.md.
recipe: bart-transfer
seeds: [0, 1, 2]

# All three have the same network, and the same steps of fine-tuning.
arms:
  full: {}
  no-freezing: &unfrozen
    stages.source-encoder.trainable: ["*"]
    stages.weights: null
    sweep: [{beam: 75}]
  no-pretraining: {<<: *unfrozen, pretrain: null} # random weights are not worth freezing

paper:
  title: Park, Kwon and Lee (2020)
  conditions: >-
    The paper's figures are for 100 Korean prompts with Duolingo's answer sets, from BART-base after 31M sentences, 2M pairs
    and 2,300 prompts. It gives no figures without pretraining or without freezing.
  tables:
    - {title: Ways to search (the paper's Table 2), arms: [full], figures: &figures [weighted_macro_f1, weighted_recall, precision]}
    - {title: Without freezing or pretraining, arms: [no-freezing, no-pretraining], figures: *figures}
  rows:
    beam 50: {arm: full, setting: beam=50, published: {weighted_macro_f1: 0.3192, weighted_recall: 0.3092, precision: 0.5202}}
    beam 75: {arm: full, setting: beam=75, published: {weighted_macro_f1: 0.3280, weighted_recall: 0.3651, precision: 0.4628}}
    beam 100: {arm: full, setting: beam=100, published: {weighted_macro_f1: 0.3234, weighted_recall: 0.4008, precision: 0.4214}}
    beam 140: {arm: full, setting: beam=140, published: {weighted_macro_f1: 0.3108, weighted_recall: 0.4394, precision: 0.3680}}
    beam 500: {arm: full, setting: beam=500, published: {weighted_macro_f1: 0.2218, weighted_recall: 0.5817, precision: 0.1865}}
    5 groups: {arm: full, setting: beam=100 groups=5, published: {weighted_macro_f1: 0.1673, weighted_recall: 0.2069, precision: 0.2212}}
    10 groups: {arm: full, setting: beam=100 groups=10, published: {weighted_macro_f1: 0.1164, weighted_recall: 0.1474, precision: 0.1601}}
    50 by weight: {arm: full, setting: beam=75 by_weight keep=50, published: {weighted_macro_f1: 0.2695, weighted_recall: 0.2546, precision: 0.4630}}
    65 by weight: {arm: full, setting: beam=75 by_weight keep=65, published: {weighted_macro_f1: 0.3064, weighted_recall: 0.3197, precision: 0.4615}}
    70 by weight: {arm: full, setting: beam=75 by_weight keep=70, published: {weighted_macro_f1: 0.3163, weighted_recall: 0.3410, precision: 0.4596}}
    no freezing: {arm: no-freezing, setting: beam=75}
    no pretraining: {arm: no-pretraining, setting: beam=75}
  claims:
    A wider beam raises recall: {figure: weighted_recall, higher: beam 500, lower: beam 50}
    A wider beam lowers precision: {figure: precision, higher: beam 50, lower: beam 500}
    Beam 75 beats beam 50: {figure: weighted_macro_f1, higher: beam 75, lower: beam 50}
    Beam 75 beats beam 140: {figure: weighted_macro_f1, higher: beam 75, lower: beam 140}
    Diverse beam search does harm: {figure: weighted_macro_f1, higher: beam 100, lower: 5 groups}
    A cut by predicted weight is worse than a narrower beam: {figure: weighted_macro_f1, higher: beam 50, lower: 50 by weight}
    Pretraining helps: {figure: weighted_macro_f1, higher: no freezing, lower: no pretraining}
    Freezing helps: {figure: weighted_macro_f1, higher: beam 75, lower: no freezing}

sizes:
  small: # Nine runs, so each has about a quarter of the recipe's arithmetic.
    set:
      model.width: 128
      model.feed_forward: 384
      pretrain.steps: 700
      stages.source-encoder.steps: 300
      stages.translation.steps: 1300
      stages.translation.rate: 0.002
      stages.paraphrasing.evaluations: 5
      stages.weights.steps: 100
      stages.weights.evaluations: 2
  tiny:
    set:
      sweep: [{beam: 50}, {beam: 75}, {beam: 100}, {beam: 140}, {beam: 500}, {beam: 100, groups: 5}, {beam: 75, by_weight: true, keep: 50}]
