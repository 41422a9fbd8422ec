# Written by `rbass render` from params.yaml. Do not edit.
# PIPELINE DEFINITION
# Name: decode
# Inputs:
#    bass: str
#    blocks: str
#    calibrate: str
#    features: str
#    gate_lexical: str
#    gate_semantic: str
#    gpus: str [Default: '0']
#    labels_lexical: str
#    labels_semantic: str
#    models: str [Default: '{}']
#    params: str
#    processes: str [Default: '1']
#    run: str
#    scout_lexical: str
#    scout_semantic: str
#    shard: str [Default: '1/1']
#    step: str [Default: '']
#    store: str
# Outputs:
#    uri: str
components:
  comp-decode:
    executorLabel: exec-decode
    inputDefinitions:
      parameters:
        bass:
          parameterType: STRING
        blocks:
          parameterType: STRING
        calibrate:
          parameterType: STRING
        features:
          parameterType: STRING
        gate_lexical:
          parameterType: STRING
        gate_semantic:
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
        scout_lexical:
          parameterType: STRING
        scout_semantic:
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
    exec-decode:
      container:
        args:
        - stage
        - decode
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
        - labels_lexical={{$.inputs.parameters['labels_lexical']}}
        - --input
        - labels_semantic={{$.inputs.parameters['labels_semantic']}}
        - --input
        - bass={{$.inputs.parameters['bass']}}
        - --input
        - gate_lexical={{$.inputs.parameters['gate_lexical']}}
        - --input
        - scout_lexical={{$.inputs.parameters['scout_lexical']}}
        - --input
        - gate_semantic={{$.inputs.parameters['gate_semantic']}}
        - --input
        - scout_semantic={{$.inputs.parameters['scout_semantic']}}
        - --input
        - calibrate={{$.inputs.parameters['calibrate']}}
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        command:
        - rbass
        image: localhost/rbass/train:latest
pipelineInfo:
  name: decode
root:
  dag:
    outputs:
      parameters:
        uri:
          valueFromParameter:
            outputParameterKey: uri
            producerSubtask: decode
    tasks:
      decode:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-decode
        inputs:
          parameters:
            bass:
              componentInputParameter: bass
            blocks:
              componentInputParameter: blocks
            calibrate:
              componentInputParameter: calibrate
            features:
              componentInputParameter: features
            gate_lexical:
              componentInputParameter: gate_lexical
            gate_semantic:
              componentInputParameter: gate_semantic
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
            scout_lexical:
              componentInputParameter: scout_lexical
            scout_semantic:
              componentInputParameter: scout_semantic
            shard:
              componentInputParameter: shard
            step:
              componentInputParameter: step
            store:
              componentInputParameter: store
        taskInfo:
          name: decode
  inputDefinitions:
    parameters:
      bass:
        parameterType: STRING
      blocks:
        parameterType: STRING
      calibrate:
        parameterType: STRING
      features:
        parameterType: STRING
      gate_lexical:
        parameterType: STRING
      gate_semantic:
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
      scout_lexical:
        parameterType: STRING
      scout_semantic:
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
