# PIPELINE DEFINITION
# Name: finetune
# Description: Run one stage of fine-tuning.
# Inputs:
#    adapters: bool
#    adapters_alpha: float
#    adapters_in_full: list
#    adapters_rank: int [Default: -1.0]
#    batch_tokens: int [Default: -1.0]
#    batches_per_step: int [Default: -1.0]
#    checkpoint_seconds: float
#    clip_norm: float
#    data_anchors: bool
#    data_anchors_held_out: bool
#    data_anchors_repeat: int [Default: -1.0]
#    data_anchors_use: str
#    data_answers: bool
#    data_answers_per_prompt: int [Default: -1.0]
#    data_answers_sampling: str
#    data_pairs: bool
#    data_pairs_anchor_share: float
#    data_pairs_per_prompt: int [Default: -1.0]
#    data_pairs_weight_power: float
#    data_parallel: bool
#    data_parallel_share: float
#    dropout: float
#    evaluations: int [Default: -1.0]
#    hold_aside: float
#    label_smoothing: float
#    lang: str
#    latent_scale: float
#    model: system.Model
#    name: str
#    new_source_encoder: int [Default: -1.0]
#    objective: str
#    pairs: system.Dataset
#    precision: str
#    rate: float
#    run_id: str
#    seed: int [Default: -1.0]
#    sets: system.Dataset
#    shape_fconv: bool
#    shape_fconv_copy_gate: bool
#    shape_fconv_decoder_layers: list
#    shape_fconv_dropout: float
#    shape_fconv_encoder_layers: list
#    shape_fconv_latent_scale: float
#    shape_fconv_max_positions: int [Default: -1.0]
#    shape_fconv_output_width: int [Default: -1.0]
#    shape_fconv_relative_latent: bool
#    shape_fconv_weight_head: bool
#    shape_fconv_width: int [Default: -1.0]
#    shape_transformer: bool
#    shape_transformer_activation: str
#    shape_transformer_copy_gate: bool
#    shape_transformer_decoder_layers: int [Default: -1.0]
#    shape_transformer_dropout: float
#    shape_transformer_encoder_layers: int [Default: -1.0]
#    shape_transformer_feed_forward: int [Default: -1.0]
#    shape_transformer_heads: int [Default: -1.0]
#    shape_transformer_latent_scale: float
#    shape_transformer_max_positions: int [Default: -1.0]
#    shape_transformer_norm_embeddings: bool
#    shape_transformer_norm_first: bool
#    shape_transformer_relative_latent: bool
#    shape_transformer_scale_embeddings: bool
#    shape_transformer_source_encoder_layers: int [Default: -1.0]
#    shape_transformer_tied: str
#    shape_transformer_weight_head: bool
#    shape_transformer_width: int [Default: -1.0]
#    source_lang: str
#    steps: int [Default: -1.0]
#    tokenizer: system.Dataset
#    trainable: list
#    warmup_steps: int [Default: -1.0]
#    weight_decay: float
# Outputs:
#    metrics: system.Metrics
#    output: system.Model
components:
  comp-finetune:
    executorLabel: exec-finetune
    inputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
          isOptional: true
        pairs:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isOptional: true
        sets:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        tokenizer:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
        adapters:
          description: Of what `trainable` names, learn only a low-rank change of
            each layer's matrices. `{}` takes the defaults.
          isOptional: true
          parameterType: BOOLEAN
        adapters_alpha:
          description: A change is multiplied by this over `rank`.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        adapters_in_full:
          description: Shell patterns for tensors that learn in full, such as `*norm*`.
            Heads and a source encoder always do.
          isOptional: true
          parameterType: LIST
        adapters_rank:
          defaultValue: -1.0
          description: The rank of each change.
          isOptional: true
          parameterType: NUMBER_INTEGER
        batch_tokens:
          defaultValue: -1.0
          description: A batch's sequences times its longest source or target, at
            most.
          isOptional: true
          parameterType: NUMBER_INTEGER
        batches_per_step:
          defaultValue: -1.0
          description: Batches whose gradients are summed for one update, over all
            GPUs together.
          isOptional: true
          parameterType: NUMBER_INTEGER
        checkpoint_seconds:
          description: How much work a killed task can lose.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        clip_norm:
          description: The greatest norm of the gradient.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        data_anchors:
          isOptional: true
          parameterType: BOOLEAN
        data_anchors_held_out:
          description: Also take the anchors of the tune, dev and test prompts, as
            Nomoto (2020) does.
          isOptional: true
          parameterType: BOOLEAN
        data_anchors_repeat:
          defaultValue: -1.0
          description: Times that each is seen in an epoch.
          isOptional: true
          parameterType: NUMBER_INTEGER
        data_anchors_use:
          description: "`identity`: prompt @@@@ anchor \u2192 anchor. `translation`:\
            \ prompt \u2192 anchor."
          isOptional: true
          parameterType: STRING
        data_answers:
          isOptional: true
          parameterType: BOOLEAN
        data_answers_per_prompt:
          defaultValue: -1.0
          description: Draws for each prompt in each epoch.
          isOptional: true
          parameterType: NUMBER_INTEGER
        data_answers_sampling:
          description: Every answer once an epoch, or `per_prompt` answers drawn by
            weight.
          isOptional: true
          parameterType: STRING
        data_pairs:
          isOptional: true
          parameterType: BOOLEAN
        data_pairs_anchor_share:
          description: Share of the pairs that read the prompt's real anchor, with
            its faults, instead of an answer.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        data_pairs_per_prompt:
          defaultValue: -1.0
          description: Pairs for each prompt in each epoch.
          isOptional: true
          parameterType: NUMBER_INTEGER
        data_pairs_weight_power:
          description: The target is drawn by its weight to this power. Below 1, rare
            answers come up more.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        data_parallel:
          isOptional: true
          parameterType: BOOLEAN
        data_parallel_share:
          description: Share of the pairs, drawn anew, in each epoch.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        dropout:
          description: Replaces the model's dropout, from this stage on.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        evaluations:
          defaultValue: -1.0
          description: How many times the loss on `tune` is measured. The weights
            with the lowest are kept.
          isOptional: true
          parameterType: NUMBER_INTEGER
        hold_aside:
          description: Share of the training prompts that it never sees, so that a
            ranker can learn how far to trust it.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        label_smoothing:
          description: Share of each target's probability that is spread over the
            vocabulary.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        lang:
          description: The language of the answers.
          parameterType: STRING
        latent_scale:
          description: Makes the network a conditional VAE from this stage on, trained
            with this value of r.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        name:
          description: What the model's history calls this stage.
          isOptional: true
          parameterType: STRING
        new_source_encoder:
          defaultValue: -1.0
          description: Layers of a new encoder, with the source language's vocabulary,
            in place of the encoder's embeddings.
          isOptional: true
          parameterType: NUMBER_INTEGER
        objective:
          description: Predict the target's tokens or, with a new head, its weight.
          isOptional: true
          parameterType: STRING
        precision:
          description: Of the matrix products. `auto` takes the fastest that the machine
            has.
          isOptional: true
          parameterType: STRING
        rate:
          description: AdamW's peak learning rate. It falls linearly to zero after
            the warm-up.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        run_id:
          description: Give dsl.PIPELINE_JOB_ID_PLACEHOLDER.
          parameterType: STRING
        seed:
          defaultValue: -1.0
          description: Seeds the first weights, the batches, the noise and dropout.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_fconv:
          description: The network to build, when no model is given.
          isOptional: true
          parameterType: BOOLEAN
        shape_fconv_copy_gate:
          description: Let the decoder copy tokens from its input. Needs one vocabulary
            for both sides.
          isOptional: true
          parameterType: BOOLEAN
        shape_fconv_decoder_layers:
          description: Channels and kernel width of each decoder layer.
          isOptional: true
          parameterType: LIST
        shape_fconv_dropout:
          description: Share of activations dropped in training.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        shape_fconv_encoder_layers:
          description: Channels and kernel width of each encoder layer.
          isOptional: true
          parameterType: LIST
        shape_fconv_latent_scale:
          description: Above 0, the network is a conditional VAE, trained with this
            value of r.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        shape_fconv_max_positions:
          defaultValue: -1.0
          description: The longest sequence, in tokens.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_fconv_output_width:
          defaultValue: -1.0
          description: Size of the decoder's last states.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_fconv_relative_latent:
          description: r counts standard deviations of the encoder's output for each
            prompt, in training and in search.
          isOptional: true
          parameterType: BOOLEAN
        shape_fconv_weight_head:
          description: 'Whether it has a head that predicts an answer''s weight. A
            stage with `objective: weight` adds one.'
          isOptional: true
          parameterType: BOOLEAN
        shape_fconv_width:
          defaultValue: -1.0
          description: Size of the embeddings and of the encoder's output.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_transformer:
          description: The network to build, when no model is given.
          isOptional: true
          parameterType: BOOLEAN
        shape_transformer_activation:
          description: The feed-forward blocks' non-linearity.
          isOptional: true
          parameterType: STRING
        shape_transformer_copy_gate:
          description: Let the decoder copy tokens from its input. Needs one vocabulary
            for both sides.
          isOptional: true
          parameterType: BOOLEAN
        shape_transformer_decoder_layers:
          defaultValue: -1.0
          description: Layers of the decoder.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_transformer_dropout:
          description: Share of activations dropped in training.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        shape_transformer_encoder_layers:
          defaultValue: -1.0
          description: Layers of the encoder.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_transformer_feed_forward:
          defaultValue: -1.0
          description: Inner size of each feed-forward block.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_transformer_heads:
          defaultValue: -1.0
          description: Attention heads.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_transformer_latent_scale:
          description: Above 0, the network is a conditional VAE, trained with this
            value of r.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        shape_transformer_max_positions:
          defaultValue: -1.0
          description: The longest sequence, in tokens.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_transformer_norm_embeddings:
          description: Normalise the sum of token and position embeddings.
          isOptional: true
          parameterType: BOOLEAN
        shape_transformer_norm_first:
          description: Normalise before each block, not after. It learns faster in
            short runs.
          isOptional: true
          parameterType: BOOLEAN
        shape_transformer_relative_latent:
          description: r counts standard deviations of the encoder's output for each
            prompt, in training and in search.
          isOptional: true
          parameterType: BOOLEAN
        shape_transformer_scale_embeddings:
          description: Multiply token embeddings by the square root of the width.
          isOptional: true
          parameterType: BOOLEAN
        shape_transformer_source_encoder_layers:
          defaultValue: -1.0
          description: Layers of an encoder that stands in for the embeddings. A stage
            with `new_source_encoder` adds it.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_transformer_tied:
          description: 'Which embeddings are one matrix: all three, the decoder''s
            input and output, or none.'
          isOptional: true
          parameterType: STRING
        shape_transformer_weight_head:
          description: 'Whether it has a head that predicts an answer''s weight. A
            stage with `objective: weight` adds one.'
          isOptional: true
          parameterType: BOOLEAN
        shape_transformer_width:
          defaultValue: -1.0
          description: Size of the embeddings and of the encoder's output.
          isOptional: true
          parameterType: NUMBER_INTEGER
        source_lang:
          description: The language of the prompts.
          isOptional: true
          parameterType: STRING
        steps:
          defaultValue: -1.0
          description: Updates of the weights.
          isOptional: true
          parameterType: NUMBER_INTEGER
        trainable:
          description: Shell patterns for the names of the tensors that learn. All
            others are frozen.
          isOptional: true
          parameterType: LIST
        warmup_steps:
          defaultValue: -1.0
          description: Steps over which the rate rises from zero.
          isOptional: true
          parameterType: NUMBER_INTEGER
        weight_decay:
          description: AdamW's decay, for matrices only.
          isOptional: true
          parameterType: NUMBER_DOUBLE
    outputDefinitions:
      artifacts:
        metrics:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        output:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
deploymentSpec:
  executors:
    exec-finetune:
      container:
        args:
        - --protocol=kfp.dsl.executor_main
        - finetune
        - '{{$}}'
        command:
        - env
        - _KFP_RUNTIME=true
        - python3
        - -m
        - manyways.orchestration.kubeflow.task
        image: manyways:0.2.0-cuda
pipelineInfo:
  name: finetune
root:
  dag:
    outputs:
      artifacts:
        metrics:
          artifactSelectors:
          - outputArtifactKey: metrics
            producerSubtask: finetune
        output:
          artifactSelectors:
          - outputArtifactKey: output
            producerSubtask: finetune
    tasks:
      finetune:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-finetune
        inputs:
          artifacts:
            model:
              componentInputArtifact: model
            pairs:
              componentInputArtifact: pairs
            sets:
              componentInputArtifact: sets
            tokenizer:
              componentInputArtifact: tokenizer
          parameters:
            adapters:
              componentInputParameter: adapters
            adapters_alpha:
              componentInputParameter: adapters_alpha
            adapters_in_full:
              componentInputParameter: adapters_in_full
            adapters_rank:
              componentInputParameter: adapters_rank
            batch_tokens:
              componentInputParameter: batch_tokens
            batches_per_step:
              componentInputParameter: batches_per_step
            checkpoint_seconds:
              componentInputParameter: checkpoint_seconds
            clip_norm:
              componentInputParameter: clip_norm
            data_anchors:
              componentInputParameter: data_anchors
            data_anchors_held_out:
              componentInputParameter: data_anchors_held_out
            data_anchors_repeat:
              componentInputParameter: data_anchors_repeat
            data_anchors_use:
              componentInputParameter: data_anchors_use
            data_answers:
              componentInputParameter: data_answers
            data_answers_per_prompt:
              componentInputParameter: data_answers_per_prompt
            data_answers_sampling:
              componentInputParameter: data_answers_sampling
            data_pairs:
              componentInputParameter: data_pairs
            data_pairs_anchor_share:
              componentInputParameter: data_pairs_anchor_share
            data_pairs_per_prompt:
              componentInputParameter: data_pairs_per_prompt
            data_pairs_weight_power:
              componentInputParameter: data_pairs_weight_power
            data_parallel:
              componentInputParameter: data_parallel
            data_parallel_share:
              componentInputParameter: data_parallel_share
            dropout:
              componentInputParameter: dropout
            evaluations:
              componentInputParameter: evaluations
            hold_aside:
              componentInputParameter: hold_aside
            label_smoothing:
              componentInputParameter: label_smoothing
            lang:
              componentInputParameter: lang
            latent_scale:
              componentInputParameter: latent_scale
            name:
              componentInputParameter: name
            new_source_encoder:
              componentInputParameter: new_source_encoder
            objective:
              componentInputParameter: objective
            precision:
              componentInputParameter: precision
            rate:
              componentInputParameter: rate
            run_id:
              componentInputParameter: run_id
            seed:
              componentInputParameter: seed
            shape_fconv:
              componentInputParameter: shape_fconv
            shape_fconv_copy_gate:
              componentInputParameter: shape_fconv_copy_gate
            shape_fconv_decoder_layers:
              componentInputParameter: shape_fconv_decoder_layers
            shape_fconv_dropout:
              componentInputParameter: shape_fconv_dropout
            shape_fconv_encoder_layers:
              componentInputParameter: shape_fconv_encoder_layers
            shape_fconv_latent_scale:
              componentInputParameter: shape_fconv_latent_scale
            shape_fconv_max_positions:
              componentInputParameter: shape_fconv_max_positions
            shape_fconv_output_width:
              componentInputParameter: shape_fconv_output_width
            shape_fconv_relative_latent:
              componentInputParameter: shape_fconv_relative_latent
            shape_fconv_weight_head:
              componentInputParameter: shape_fconv_weight_head
            shape_fconv_width:
              componentInputParameter: shape_fconv_width
            shape_transformer:
              componentInputParameter: shape_transformer
            shape_transformer_activation:
              componentInputParameter: shape_transformer_activation
            shape_transformer_copy_gate:
              componentInputParameter: shape_transformer_copy_gate
            shape_transformer_decoder_layers:
              componentInputParameter: shape_transformer_decoder_layers
            shape_transformer_dropout:
              componentInputParameter: shape_transformer_dropout
            shape_transformer_encoder_layers:
              componentInputParameter: shape_transformer_encoder_layers
            shape_transformer_feed_forward:
              componentInputParameter: shape_transformer_feed_forward
            shape_transformer_heads:
              componentInputParameter: shape_transformer_heads
            shape_transformer_latent_scale:
              componentInputParameter: shape_transformer_latent_scale
            shape_transformer_max_positions:
              componentInputParameter: shape_transformer_max_positions
            shape_transformer_norm_embeddings:
              componentInputParameter: shape_transformer_norm_embeddings
            shape_transformer_norm_first:
              componentInputParameter: shape_transformer_norm_first
            shape_transformer_relative_latent:
              componentInputParameter: shape_transformer_relative_latent
            shape_transformer_scale_embeddings:
              componentInputParameter: shape_transformer_scale_embeddings
            shape_transformer_source_encoder_layers:
              componentInputParameter: shape_transformer_source_encoder_layers
            shape_transformer_tied:
              componentInputParameter: shape_transformer_tied
            shape_transformer_weight_head:
              componentInputParameter: shape_transformer_weight_head
            shape_transformer_width:
              componentInputParameter: shape_transformer_width
            source_lang:
              componentInputParameter: source_lang
            steps:
              componentInputParameter: steps
            trainable:
              componentInputParameter: trainable
            warmup_steps:
              componentInputParameter: warmup_steps
            weight_decay:
              componentInputParameter: weight_decay
        taskInfo:
          name: finetune
  inputDefinitions:
    artifacts:
      model:
        artifactType:
          schemaTitle: system.Model
          schemaVersion: 0.0.1
        isOptional: true
      pairs:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
        isOptional: true
      sets:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      tokenizer:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
    parameters:
      adapters:
        description: Of what `trainable` names, learn only a low-rank change of each
          layer's matrices. `{}` takes the defaults.
        isOptional: true
        parameterType: BOOLEAN
      adapters_alpha:
        description: A change is multiplied by this over `rank`.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      adapters_in_full:
        description: Shell patterns for tensors that learn in full, such as `*norm*`.
          Heads and a source encoder always do.
        isOptional: true
        parameterType: LIST
      adapters_rank:
        defaultValue: -1.0
        description: The rank of each change.
        isOptional: true
        parameterType: NUMBER_INTEGER
      batch_tokens:
        defaultValue: -1.0
        description: A batch's sequences times its longest source or target, at most.
        isOptional: true
        parameterType: NUMBER_INTEGER
      batches_per_step:
        defaultValue: -1.0
        description: Batches whose gradients are summed for one update, over all GPUs
          together.
        isOptional: true
        parameterType: NUMBER_INTEGER
      checkpoint_seconds:
        description: How much work a killed task can lose.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      clip_norm:
        description: The greatest norm of the gradient.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      data_anchors:
        isOptional: true
        parameterType: BOOLEAN
      data_anchors_held_out:
        description: Also take the anchors of the tune, dev and test prompts, as Nomoto
          (2020) does.
        isOptional: true
        parameterType: BOOLEAN
      data_anchors_repeat:
        defaultValue: -1.0
        description: Times that each is seen in an epoch.
        isOptional: true
        parameterType: NUMBER_INTEGER
      data_anchors_use:
        description: "`identity`: prompt @@@@ anchor \u2192 anchor. `translation`:\
          \ prompt \u2192 anchor."
        isOptional: true
        parameterType: STRING
      data_answers:
        isOptional: true
        parameterType: BOOLEAN
      data_answers_per_prompt:
        defaultValue: -1.0
        description: Draws for each prompt in each epoch.
        isOptional: true
        parameterType: NUMBER_INTEGER
      data_answers_sampling:
        description: Every answer once an epoch, or `per_prompt` answers drawn by
          weight.
        isOptional: true
        parameterType: STRING
      data_pairs:
        isOptional: true
        parameterType: BOOLEAN
      data_pairs_anchor_share:
        description: Share of the pairs that read the prompt's real anchor, with its
          faults, instead of an answer.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      data_pairs_per_prompt:
        defaultValue: -1.0
        description: Pairs for each prompt in each epoch.
        isOptional: true
        parameterType: NUMBER_INTEGER
      data_pairs_weight_power:
        description: The target is drawn by its weight to this power. Below 1, rare
          answers come up more.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      data_parallel:
        isOptional: true
        parameterType: BOOLEAN
      data_parallel_share:
        description: Share of the pairs, drawn anew, in each epoch.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      dropout:
        description: Replaces the model's dropout, from this stage on.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      evaluations:
        defaultValue: -1.0
        description: How many times the loss on `tune` is measured. The weights with
          the lowest are kept.
        isOptional: true
        parameterType: NUMBER_INTEGER
      hold_aside:
        description: Share of the training prompts that it never sees, so that a ranker
          can learn how far to trust it.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      label_smoothing:
        description: Share of each target's probability that is spread over the vocabulary.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      lang:
        description: The language of the answers.
        parameterType: STRING
      latent_scale:
        description: Makes the network a conditional VAE from this stage on, trained
          with this value of r.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      name:
        description: What the model's history calls this stage.
        isOptional: true
        parameterType: STRING
      new_source_encoder:
        defaultValue: -1.0
        description: Layers of a new encoder, with the source language's vocabulary,
          in place of the encoder's embeddings.
        isOptional: true
        parameterType: NUMBER_INTEGER
      objective:
        description: Predict the target's tokens or, with a new head, its weight.
        isOptional: true
        parameterType: STRING
      precision:
        description: Of the matrix products. `auto` takes the fastest that the machine
          has.
        isOptional: true
        parameterType: STRING
      rate:
        description: AdamW's peak learning rate. It falls linearly to zero after the
          warm-up.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      run_id:
        description: Give dsl.PIPELINE_JOB_ID_PLACEHOLDER.
        parameterType: STRING
      seed:
        defaultValue: -1.0
        description: Seeds the first weights, the batches, the noise and dropout.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_fconv:
        description: The network to build, when no model is given.
        isOptional: true
        parameterType: BOOLEAN
      shape_fconv_copy_gate:
        description: Let the decoder copy tokens from its input. Needs one vocabulary
          for both sides.
        isOptional: true
        parameterType: BOOLEAN
      shape_fconv_decoder_layers:
        description: Channels and kernel width of each decoder layer.
        isOptional: true
        parameterType: LIST
      shape_fconv_dropout:
        description: Share of activations dropped in training.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      shape_fconv_encoder_layers:
        description: Channels and kernel width of each encoder layer.
        isOptional: true
        parameterType: LIST
      shape_fconv_latent_scale:
        description: Above 0, the network is a conditional VAE, trained with this
          value of r.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      shape_fconv_max_positions:
        defaultValue: -1.0
        description: The longest sequence, in tokens.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_fconv_output_width:
        defaultValue: -1.0
        description: Size of the decoder's last states.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_fconv_relative_latent:
        description: r counts standard deviations of the encoder's output for each
          prompt, in training and in search.
        isOptional: true
        parameterType: BOOLEAN
      shape_fconv_weight_head:
        description: 'Whether it has a head that predicts an answer''s weight. A stage
          with `objective: weight` adds one.'
        isOptional: true
        parameterType: BOOLEAN
      shape_fconv_width:
        defaultValue: -1.0
        description: Size of the embeddings and of the encoder's output.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_transformer:
        description: The network to build, when no model is given.
        isOptional: true
        parameterType: BOOLEAN
      shape_transformer_activation:
        description: The feed-forward blocks' non-linearity.
        isOptional: true
        parameterType: STRING
      shape_transformer_copy_gate:
        description: Let the decoder copy tokens from its input. Needs one vocabulary
          for both sides.
        isOptional: true
        parameterType: BOOLEAN
      shape_transformer_decoder_layers:
        defaultValue: -1.0
        description: Layers of the decoder.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_transformer_dropout:
        description: Share of activations dropped in training.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      shape_transformer_encoder_layers:
        defaultValue: -1.0
        description: Layers of the encoder.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_transformer_feed_forward:
        defaultValue: -1.0
        description: Inner size of each feed-forward block.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_transformer_heads:
        defaultValue: -1.0
        description: Attention heads.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_transformer_latent_scale:
        description: Above 0, the network is a conditional VAE, trained with this
          value of r.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      shape_transformer_max_positions:
        defaultValue: -1.0
        description: The longest sequence, in tokens.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_transformer_norm_embeddings:
        description: Normalise the sum of token and position embeddings.
        isOptional: true
        parameterType: BOOLEAN
      shape_transformer_norm_first:
        description: Normalise before each block, not after. It learns faster in short
          runs.
        isOptional: true
        parameterType: BOOLEAN
      shape_transformer_relative_latent:
        description: r counts standard deviations of the encoder's output for each
          prompt, in training and in search.
        isOptional: true
        parameterType: BOOLEAN
      shape_transformer_scale_embeddings:
        description: Multiply token embeddings by the square root of the width.
        isOptional: true
        parameterType: BOOLEAN
      shape_transformer_source_encoder_layers:
        defaultValue: -1.0
        description: Layers of an encoder that stands in for the embeddings. A stage
          with `new_source_encoder` adds it.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_transformer_tied:
        description: 'Which embeddings are one matrix: all three, the decoder''s input
          and output, or none.'
        isOptional: true
        parameterType: STRING
      shape_transformer_weight_head:
        description: 'Whether it has a head that predicts an answer''s weight. A stage
          with `objective: weight` adds one.'
        isOptional: true
        parameterType: BOOLEAN
      shape_transformer_width:
        defaultValue: -1.0
        description: Size of the embeddings and of the encoder's output.
        isOptional: true
        parameterType: NUMBER_INTEGER
      source_lang:
        description: The language of the prompts.
        isOptional: true
        parameterType: STRING
      steps:
        defaultValue: -1.0
        description: Updates of the weights.
        isOptional: true
        parameterType: NUMBER_INTEGER
      trainable:
        description: Shell patterns for the names of the tensors that learn. All others
          are frozen.
        isOptional: true
        parameterType: LIST
      warmup_steps:
        defaultValue: -1.0
        description: Steps over which the rate rises from zero.
        isOptional: true
        parameterType: NUMBER_INTEGER
      weight_decay:
        description: AdamW's decay, for matrices only.
        isOptional: true
        parameterType: NUMBER_DOUBLE
  outputDefinitions:
    artifacts:
      metrics:
        artifactType:
          schemaTitle: system.Metrics
          schemaVersion: 0.0.1
      output:
        artifactType:
          schemaTitle: system.Model
          schemaVersion: 0.0.1
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
