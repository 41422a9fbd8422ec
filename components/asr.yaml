# Written by `rbass render` from params.yaml. Do not edit.
# PIPELINE DEFINITION
# Name: asr
# Inputs:
#    corpus: str
#    features: str
#    gpus: str [Default: '0']
#    models: str [Default: '{}']
#    params: str
#    processes: str [Default: '1']
#    run: str
#    shard: str [Default: '1/1']
#    step: str [Default: '']
#    store: str
# Outputs:
#    uri: str
components:
  comp-asr:
    executorLabel: exec-asr
    inputDefinitions:
      parameters:
        corpus:
          parameterType: STRING
        features:
          parameterType: STRING
        gpus:
          defaultValue: '0'
          isOptional: true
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
    outputDefinitions:
      parameters:
        uri:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-asr:
      container:
        args:
        - stage
        - asr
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
        - corpus={{$.inputs.parameters['corpus']}}
        - --input
        - features={{$.inputs.parameters['features']}}
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        command:
        - rbass
        image: localhost/rbass/train:latest
pipelineInfo:
  name: asr
root:
  dag:
    outputs:
      parameters:
        uri:
          valueFromParameter:
            outputParameterKey: uri
            producerSubtask: asr
    tasks:
      asr:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-asr
        inputs:
          parameters:
            corpus:
              componentInputParameter: corpus
            features:
              componentInputParameter: features
            gpus:
              componentInputParameter: gpus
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
        taskInfo:
          name: asr
  inputDefinitions:
    parameters:
      corpus:
        parameterType: STRING
      features:
        parameterType: STRING
      gpus:
        defaultValue: '0'
        isOptional: true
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
  outputDefinitions:
    parameters:
      uri:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
