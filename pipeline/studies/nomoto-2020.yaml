# The claims of Nomoto (2020), "Meeting the 2020 Duolingo Challenge on a Shoestring". See docs/studies.md.
recipe: gfconv
seeds: [0, 1, 2]

arms:
  gfconv: {generation.min_similarity: null}
  filtered: {generation.min_similarity: 0, control: null}
  # A conditional VAE is trained for each r. A plain search is no control for one, since z's mean is not zero.
  r=0: {control: null, sweep: [{latent_scale: 0}]}
  r=0.1: {control: null, sweep: [{latent_scale: 0.1}], model.latent_scale: 0.1}
  r=0.2: {control: null, sweep: [{latent_scale: 0.2}], model.latent_scale: 0.2}
  r=0.3: {control: null, sweep: [{latent_scale: 0.3}], model.latent_scale: 0.3}
  r=0.4: {control: null, sweep: [{latent_scale: 0.4}], model.latent_scale: 0.4}
  r=0.5: {control: null, sweep: [{latent_scale: 0.5}], model.latent_scale: 0.5}

paper:
  title: Nomoto (2020)
  conditions: The paper's figures are for 100 Japanese prompts with Duolingo's answer sets, after training on 2,300.
  tables:
    - {title: "gFCONV, with no similarity filter", arms: [gfconv], figures: &figures [precision, recall, micro_f1, macro_f1]}
    - {title: "gFCONV, with the similarity filter", arms: [filtered], figures: *figures}
    - {title: The conditional VAE, arms: [r=0, r=0.1, r=0.2, r=0.3, r=0.4, r=0.5], figures: *figures}
  rows:
    plain: {arm: filtered, setting: noise=0, published: &plain {precision: 0.3916, recall: 0.0383, micro_f1: 0.0697, macro_f1: 0.1137}}
    noisy: {arm: filtered, setting: noise=0.25, published: {recall: 0.0957, micro_f1: 0.1222, macro_f1: 0.1318}}
    unfiltered: {arm: gfconv, setting: noise=0.25}
    control: {arm: gfconv, setting: noise=0.25, control: true}
    r=0: {arm: r=0, setting: latent_scale=0, published: *plain}
    r=0.1: {arm: r=0.1, setting: latent_scale=0.1, published: {precision: 0.2406, recall: 0.0711, micro_f1: 0.1097, macro_f1: 0.1484}}
    r=0.2: {arm: r=0.2, setting: latent_scale=0.2, published: {precision: 0.2255, recall: 0.0798, micro_f1: 0.1178, macro_f1: 0.1481}}
    r=0.3: {arm: r=0.3, setting: latent_scale=0.3, published: {precision: 0.1828, recall: 0.0772, micro_f1: 0.1086, macro_f1: 0.1428}}
    r=0.4: {arm: r=0.4, setting: latent_scale=0.4, published: {precision: 0.1709, recall: 0.0758, micro_f1: 0.1050, macro_f1: 0.1312}}
    r=0.5: {arm: r=0.5, setting: latent_scale=0.5, published: {precision: 0.1568, recall: 0.0770, micro_f1: 0.1033, macro_f1: 0.1273}}
  claims:
    Noise raises recall: {figure: recall, higher: noisy, lower: plain}
    Noise raises micro F1: {figure: micro_f1, higher: noisy, lower: plain}
    Noise raises macro F1: {figure: macro_f1, higher: noisy, lower: plain}
    Noise beats a plain beam cut to the same sizes (our check): {figure: macro_f1, higher: unfiltered, lower: control}
    The similarity filter helps: {figure: macro_f1, higher: noisy, lower: unfiltered}
    The conditional VAE raises recall: {figure: recall, higher: r=0.2, lower: r=0}
    The conditional VAE raises macro F1: {figure: macro_f1, higher: r=0.1, lower: r=0}
    A large r lowers macro F1: {figure: macro_f1, higher: r=0.1, lower: r=0.5}
    gFCONV beats the conditional VAE: {figure: micro_f1, higher: noisy, lower: r=0.2}

sizes:
  small:
    arms:
      # Embedding every level's candidates would take longer than the training. The threshold of 0.8 is ours.
      filtered: {sweep: [{relative_noise: 0}, {relative_noise: 1}, {relative_noise: 1, min_similarity: 0.8}]}
      # Each conditional VAE goes on from the plain network, which the arms share. r=0 gets as many further steps.
      r=0:
        stages.latent: &further
          data: {pairs: {per_prompt: 40}, anchors: {use: identity, held_out: true, repeat: 2}}
          rate: 0.0005
          steps: 120
          warmup_steps: 10
          batch_tokens: 1200
          evaluations: 1
        sweep: [{latent_scale: 0}, {beam: 20}, {beam: 40}]
      r=0.1: {model.latent_scale: 0, stages.latent: *further, stages.latent.latent_scale: 0.1}
      r=0.2: {model.latent_scale: 0, stages.latent: *further, stages.latent.latent_scale: 0.2}
      r=0.3: {model.latent_scale: 0, stages.latent: *further, stages.latent.latent_scale: 0.3}
      r=0.4: {model.latent_scale: 0, stages.latent: *further, stages.latent.latent_scale: 0.4}
      r=0.5: {model.latent_scale: 0, stages.latent: *further, stages.latent.latent_scale: 0.5}
    paper:
      rows: # A relative 1 stands for the paper's k = 0.25. It had the best macro F1 on `tune`.
        plain: {setting: relative_noise=0}
        noisy: {setting: relative_noise=1}
        unfiltered: {setting: relative_noise=1}
        control: {setting: relative_noise=1}
        strict: {arm: filtered, setting: relative_noise=1 min_similarity=0.8}
      claims:
        A stricter filter helps (our check): {figure: macro_f1, higher: strict, lower: unfiltered}
  tiny: # It downloads no model.
    arms: {filtered: null, r=0.3: null, r=0.4: null}
    paper:
      rows: {plain: {arm: gfconv}, noisy: {arm: gfconv}}
      claims: {The similarity filter helps: null}
