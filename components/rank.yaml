# PIPELINE DEFINITION
# Name: rank
# Description: Learn rewrites and the ranker, and add them to the model.
# Inputs:
#    joint_epochs: int [Default: -1.0]
#    lang: str
#    max_pairs: int [Default: -1.0]
#    model: system.Model
#    pairs: system.Dataset
#    pool_size: int [Default: -1.0]
#    rescored: int [Default: -1.0]
#    run_id: str
#    searches: list
#    sets: system.Dataset
#    shortlist: int [Default: -1.0]
#    source_lang: str
#    sources: list
#    suggestions: system.Dataset
#    trees: int [Default: -1.0]
#    tune_learned: float
# Outputs:
#    metrics: system.Metrics
#    output: system.Model
components:
  comp-rank:
    executorLabel: exec-rank
    inputDefinitions:
      artifacts:
        model:
          artifactType:
            schemaTitle: system.Model
            schemaVersion: 0.0.1
        pairs:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isOptional: true
        sets:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
        suggestions:
          artifactType:
            schemaTitle: system.Dataset
            schemaVersion: 0.0.1
          isOptional: true
      parameters:
        joint_epochs:
          defaultValue: -1.0
          description: Passes of the joint model over the training prompts. 0 leaves
            it out.
          isOptional: true
          parameterType: NUMBER_INTEGER
        lang:
          description: The language of the answers.
          parameterType: STRING
        max_pairs:
          defaultValue: -1.0
          description: The most sentence pairs to count words and alignments in, drawn
            at random.
          isOptional: true
          parameterType: NUMBER_INTEGER
        pool_size:
          defaultValue: -1.0
          description: Products of edits built for each prompt.
          isOptional: true
          parameterType: NUMBER_INTEGER
        rescored:
          defaultValue: -1.0
          description: The ranker's best candidates, which the network then scores.
          isOptional: true
          parameterType: NUMBER_INTEGER
        run_id:
          description: Give dsl.PIPELINE_JOB_ID_PLACEHOLDER.
          parameterType: STRING
        searches:
          description: How the network proposes candidates.
          isOptional: true
          parameterType: LIST
        shortlist:
          defaultValue: -1.0
          description: Candidates that reach the ranker, and so the largest possible
            set.
          isOptional: true
          parameterType: NUMBER_INTEGER
        source_lang:
          description: The language of the prompts.
          isOptional: true
          parameterType: STRING
        sources:
          description: 'Where candidates come from: those, and `suggestions`.'
          isOptional: true
          parameterType: LIST
        trees:
          defaultValue: -1.0
          description: Trees in each boosted model.
          isOptional: true
          parameterType: NUMBER_INTEGER
        tune_learned:
          description: Share of the `tune` sets to learn from too. A run gives its
            `train_share`, which keeps a learning curve true.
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
    exec-rank:
      container:
        args:
        - --protocol=kfp.dsl.executor_main
        - rank
        - '{{$}}'
        command:
        - env
        - _KFP_RUNTIME=true
        - python3
        - -m
        - manyways.orchestration.kubeflow.task
        image: manyways:0.2.0-cuda
pipelineInfo:
  name: rank
root:
  dag:
    outputs:
      artifacts:
        metrics:
          artifactSelectors:
          - outputArtifactKey: metrics
            producerSubtask: rank
        output:
          artifactSelectors:
          - outputArtifactKey: output
            producerSubtask: rank
    tasks:
      rank:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-rank
        inputs:
          artifacts:
            model:
              componentInputArtifact: model
            pairs:
              componentInputArtifact: pairs
            sets:
              componentInputArtifact: sets
            suggestions:
              componentInputArtifact: suggestions
          parameters:
            joint_epochs:
              componentInputParameter: joint_epochs
            lang:
              componentInputParameter: lang
            max_pairs:
              componentInputParameter: max_pairs
            pool_size:
              componentInputParameter: pool_size
            rescored:
              componentInputParameter: rescored
            run_id:
              componentInputParameter: run_id
            searches:
              componentInputParameter: searches
            shortlist:
              componentInputParameter: shortlist
            source_lang:
              componentInputParameter: source_lang
            sources:
              componentInputParameter: sources
            trees:
              componentInputParameter: trees
            tune_learned:
              componentInputParameter: tune_learned
        taskInfo:
          name: rank
  inputDefinitions:
    artifacts:
      model:
        artifactType:
          schemaTitle: system.Model
          schemaVersion: 0.0.1
      pairs:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
        isOptional: true
      sets:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
      suggestions:
        artifactType:
          schemaTitle: system.Dataset
          schemaVersion: 0.0.1
        isOptional: true
    parameters:
      joint_epochs:
        defaultValue: -1.0
        description: Passes of the joint model over the training prompts. 0 leaves
          it out.
        isOptional: true
        parameterType: NUMBER_INTEGER
      lang:
        description: The language of the answers.
        parameterType: STRING
      max_pairs:
        defaultValue: -1.0
        description: The most sentence pairs to count words and alignments in, drawn
          at random.
        isOptional: true
        parameterType: NUMBER_INTEGER
      pool_size:
        defaultValue: -1.0
        description: Products of edits built for each prompt.
        isOptional: true
        parameterType: NUMBER_INTEGER
      rescored:
        defaultValue: -1.0
        description: The ranker's best candidates, which the network then scores.
        isOptional: true
        parameterType: NUMBER_INTEGER
      run_id:
        description: Give dsl.PIPELINE_JOB_ID_PLACEHOLDER.
        parameterType: STRING
      searches:
        description: How the network proposes candidates.
        isOptional: true
        parameterType: LIST
      shortlist:
        defaultValue: -1.0
        description: Candidates that reach the ranker, and so the largest possible
          set.
        isOptional: true
        parameterType: NUMBER_INTEGER
      source_lang:
        description: The language of the prompts.
        isOptional: true
        parameterType: STRING
      sources:
        description: 'Where candidates come from: those, and `suggestions`.'
        isOptional: true
        parameterType: LIST
      trees:
        defaultValue: -1.0
        description: Trees in each boosted model.
        isOptional: true
        parameterType: NUMBER_INTEGER
      tune_learned:
        description: Share of the `tune` sets to learn from too. A run gives its `train_share`,
          which keeps a learning curve true.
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
