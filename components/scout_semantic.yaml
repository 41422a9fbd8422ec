# Written by `rbass render` from params.yaml. Do not edit.
# PIPELINE DEFINITION
# Name: scout-semantic
# Inputs:
#    blocks: str
#    features: str
#    gpus: str [Default: '0']
#    labels: str
#    models: str [Default: '{}']
#    params: str
#    processes: str [Default: '1']
#    run: str
#    shard: str [Default: '1/1']
#    step: str [Default: '']
#    store: str
#    summarizer: str
# Outputs:
#    uri: str
components:
  comp-scout-semantic:
    executorLabel: exec-scout-semantic
    inputDefinitions:
      parameters:
        blocks:
          parameterType: STRING
        features:
          parameterType: STRING
        gpus:
          defaultValue: '0'
          isOptional: true
          parameterType: STRING
        labels:
          parameterType: STRING
        models:
          defaultValue: '{}'
          isOptional: true
          parameterType: STRING
        params:
          parameterType: STRING
        processes:
          defaultValue: '1'
          isOptional: true
          parameterType: STRING
        run:
          parameterType: STRING
        shard:
          defaultValue: 1/1
          isOptional: true
          parameterType: STRING
        step:
          defaultValue: ''
          isOptional: true
          parameterType: STRING
        store:
          parameterType: STRING
        summarizer:
          parameterType: STRING
    outputDefinitions:
      parameters:
        uri:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-scout-semantic:
      container:
        args:
        - stage
        - scout_semantic
        - --params
        - '{{$.inputs.parameters[''params'']}}'
        - --store
        - '{{$.inputs.parameters[''store'']}}'
        - --run
        - '{{$.inputs.parameters[''run'']}}'
        - --step
        - '{{$.inputs.parameters[''step'']}}'
        - --shard
        - '{{$.inputs.parameters[''shard'']}}'
        - --processes
        - '{{$.inputs.parameters[''processes'']}}'
        - --gpus
        - '{{$.inputs.parameters[''gpus'']}}'
        - --models
        - '{{$.inputs.parameters[''models'']}}'
        - --input
        - blocks={{$.inputs.parameters['blocks']}}
        - --input
        - features={{$.inputs.parameters['features']}}
        - --input
        - labels={{$.inputs.parameters['labels']}}
        - --input
        - summarizer={{$.inputs.parameters['summarizer']}}
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        command:
        - rbass
        image: localhost/rbass/train:latest
pipelineInfo:
  name: scout-semantic
root:
  dag:
    outputs:
      parameters:
        uri:
          valueFromParameter:
            outputParameterKey: uri
            producerSubtask: scout-semantic
    tasks:
      scout-semantic:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-scout-semantic
        inputs:
          parameters:
            blocks:
              componentInputParameter: blocks
            features:
              componentInputParameter: features
            gpus:
              componentInputParameter: gpus
            labels:
              componentInputParameter: labels
            models:
              componentInputParameter: models
            params:
              componentInputParameter: params
            processes:
              componentInputParameter: processes
            run:
              componentInputParameter: run
            shard:
              componentInputParameter: shard
            step:
              componentInputParameter: step
            store:
              componentInputParameter: store
            summarizer:
              componentInputParameter: summarizer
        taskInfo:
          name: scout-semantic
  inputDefinitions:
    parameters:
      blocks:
        parameterType: STRING
      features:
        parameterType: STRING
      gpus:
        defaultValue: '0'
        isOptional: true
        parameterType: STRING
      labels:
        parameterType: STRING
      models:
        defaultValue: '{}'
        isOptional: true
        parameterType: STRING
      params:
        parameterType: STRING
      processes:
        defaultValue: '1'
        isOptional: true
        parameterType: STRING
      run:
        parameterType: STRING
      shard:
        defaultValue: 1/1
        isOptional: true
        parameterType: STRING
      step:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      store:
        parameterType: STRING
      summarizer:
        parameterType: STRING
  outputDefinitions:
    parameters:
      uri:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
