# PIPELINE DEFINITION
# Name: pretrain
# Description: Pretrain BART on target-language text.
# Inputs:
#    batch_tokens: int [Default: -1.0]
#    batches_per_step: int [Default: -1.0]
#    checkpoint_seconds: float
#    clip_norm: float
#    evaluations: int [Default: -1.0]
#    label_smoothing: float
#    lang: str
#    mask_share: float
#    mean_span: float
#    pairs: system.Dataset
#    permute_sentences: bool
#    precision: str
#    rate: float
#    run_id: str
#    sample_tokens: int [Default: -1.0]
#    seed: int [Default: -1.0]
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
#    shards: system.Dataset
#    source_lang: str
#    steps: int [Default: -1.0]
#    text: system.Dataset
#    text_setting: str
#    tokenizer: system.Dataset
#    trainable: list
#    warmup_steps: int [Default: -1.0]
#    weight_decay: float
# Outputs:
#    metrics: system.Metrics
#    output: system.Model
components:
  comp-pretrain:
    executorLabel: exec-pretrain
    inputDefinitions:
      artifacts:
        pairs:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isOptional: true
        shards:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isOptional: true
        text:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isOptional: true
        tokenizer:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
      parameters:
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
        evaluations:
          defaultValue: -1.0
          description: How many times the loss on `tune` is measured. The weights
            with the lowest are kept.
          isOptional: true
          parameterType: NUMBER_INTEGER
        label_smoothing:
          description: Share of each target's probability that is spread over the
            vocabulary.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        lang:
          description: The language of the answers.
          parameterType: STRING
        mask_share:
          description: Share of the tokens that text infilling hides.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        mean_span:
          description: Mean of the Poisson lengths of the hidden spans. Each span
            becomes one mask.
          isOptional: true
          parameterType: NUMBER_DOUBLE
        permute_sentences:
          description: Shuffle a sample's sentences.
          isOptional: true
          parameterType: BOOLEAN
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
        sample_tokens:
          defaultValue: -1.0
          description: Consecutive sentences of one document are packed into samples
            of up to this length.
          isOptional: true
          parameterType: NUMBER_INTEGER
        seed:
          defaultValue: -1.0
          description: Seeds the first weights, the batches, the noise and dropout.
          isOptional: true
          parameterType: NUMBER_INTEGER
        shape_fconv:
          description: The network to build.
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
          description: The network to build.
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
        text_setting:
          description: The monolingual text, the parallel text's target side, or both.
            With no monolingual text, the latter.
          isOptional: true
          parameterType: STRING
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
    exec-pretrain:
      container:
        args:
        - --protocol=kfp.dsl.executor_main
        - pretrain
        - '{{$}}'
        command:
        - env
        - _KFP_RUNTIME=true
        - python3
        - -m
        - manyways.orchestration.kubeflow.task
        image: manyways:0.2.0-cuda
pipelineInfo:
  name: pretrain
root:
  dag:
    outputs:
      artifacts:
        metrics:
          artifactSelectors:
          - outputArtifactKey: metrics
            producerSubtask: pretrain
        output:
          artifactSelectors:
          - outputArtifactKey: output
            producerSubtask: pretrain
    tasks:
      pretrain:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-pretrain
        inputs:
          artifacts:
            pairs:
              componentInputArtifact: pairs
            shards:
              componentInputArtifact: shards
            text:
              componentInputArtifact: text
            tokenizer:
              componentInputArtifact: tokenizer
          parameters:
            batch_tokens:
              componentInputParameter: batch_tokens
            batches_per_step:
              componentInputParameter: batches_per_step
            checkpoint_seconds:
              componentInputParameter: checkpoint_seconds
            clip_norm:
              componentInputParameter: clip_norm
            evaluations:
              componentInputParameter: evaluations
            label_smoothing:
              componentInputParameter: label_smoothing
            lang:
              componentInputParameter: lang
            mask_share:
              componentInputParameter: mask_share
            mean_span:
              componentInputParameter: mean_span
            permute_sentences:
              componentInputParameter: permute_sentences
            precision:
              componentInputParameter: precision
            rate:
              componentInputParameter: rate
            run_id:
              componentInputParameter: run_id
            sample_tokens:
              componentInputParameter: sample_tokens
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
            text_setting:
              componentInputParameter: text_setting
            trainable:
              componentInputParameter: trainable
            warmup_steps:
              componentInputParameter: warmup_steps
            weight_decay:
              componentInputParameter: weight_decay
        taskInfo:
          name: pretrain
  inputDefinitions:
    artifacts:
      pairs:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
        isOptional: true
      shards:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
        isOptional: true
      text:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
        isOptional: true
      tokenizer:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
    parameters:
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
      evaluations:
        defaultValue: -1.0
        description: How many times the loss on `tune` is measured. The weights with
          the lowest are kept.
        isOptional: true
        parameterType: NUMBER_INTEGER
      label_smoothing:
        description: Share of each target's probability that is spread over the vocabulary.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      lang:
        description: The language of the answers.
        parameterType: STRING
      mask_share:
        description: Share of the tokens that text infilling hides.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      mean_span:
        description: Mean of the Poisson lengths of the hidden spans. Each span becomes
          one mask.
        isOptional: true
        parameterType: NUMBER_DOUBLE
      permute_sentences:
        description: Shuffle a sample's sentences.
        isOptional: true
        parameterType: BOOLEAN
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
      sample_tokens:
        defaultValue: -1.0
        description: Consecutive sentences of one document are packed into samples
          of up to this length.
        isOptional: true
        parameterType: NUMBER_INTEGER
      seed:
        defaultValue: -1.0
        description: Seeds the first weights, the batches, the noise and dropout.
        isOptional: true
        parameterType: NUMBER_INTEGER
      shape_fconv:
        description: The network to build.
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
        description: The network to build.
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
      text_setting:
        description: The monolingual text, the parallel text's target side, or both.
          With no monolingual text, the latter.
        isOptional: true
        parameterType: STRING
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
