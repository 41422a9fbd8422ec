# Written by `rbass render` from params.yaml. Do not edit.
# PIPELINE DEFINITION
# Name: report
# Inputs:
#    asr: str
#    baselines: str
#    blocks: str
#    decode: str
#    evaluate: str
#    gpus: str [Default: '0']
#    labels_lexical: str
#    labels_semantic: str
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
  comp-report:
    executorLabel: exec-report
    inputDefinitions:
      parameters:
        asr:
          parameterType: STRING
        baselines:
          parameterType: STRING
        blocks:
          parameterType: STRING
        decode:
          parameterType: STRING
        evaluate:
          parameterType: STRING
        gpus:
          defaultValue: '0'
          isOptional: true
          parameterType: STRING
        labels_lexical:
          parameterType: STRING
        labels_semantic:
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
    exec-report:
      container:
        args:
        - stage
        - report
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
        - evaluate={{$.inputs.parameters['evaluate']}}
        - --input
        - decode={{$.inputs.parameters['decode']}}
        - --input
        - baselines={{$.inputs.parameters['baselines']}}
        - --input
        - labels_lexical={{$.inputs.parameters['labels_lexical']}}
        - --input
        - labels_semantic={{$.inputs.parameters['labels_semantic']}}
        - --input
        - asr={{$.inputs.parameters['asr']}}
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        command:
        - rbass
        image: localhost/rbass/pipeline:latest
pipelineInfo:
  name: report
root:
  dag:
    outputs:
      parameters:
        uri:
          valueFromParameter:
            outputParameterKey: uri
            producerSubtask: report
    tasks:
      report:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-report
        inputs:
          parameters:
            asr:
              componentInputParameter: asr
            baselines:
              componentInputParameter: baselines
            blocks:
              componentInputParameter: blocks
            decode:
              componentInputParameter: decode
            evaluate:
              componentInputParameter: evaluate
            gpus:
              componentInputParameter: gpus
            labels_lexical:
              componentInputParameter: labels_lexical
            labels_semantic:
              componentInputParameter: labels_semantic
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
          name: report
  inputDefinitions:
    parameters:
      asr:
        parameterType: STRING
      baselines:
        parameterType: STRING
      blocks:
        parameterType: STRING
      decode:
        parameterType: STRING
      evaluate:
        parameterType: STRING
      gpus:
        defaultValue: '0'
        isOptional: true
        parameterType: STRING
      labels_lexical:
        parameterType: STRING
      labels_semantic:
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
