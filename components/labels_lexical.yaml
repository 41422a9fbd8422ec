# Written by `rbass render` from params.yaml. Do not edit.
# PIPELINE DEFINITION
# Name: labels-lexical
# Inputs:
#    blocks: str
#    params: str
#    processes: str [Default: '1']
#    run: str
#    shard: str [Default: '1/1']
#    store: str
# Outputs:
#    uri: str
components:
  comp-labels-lexical:
    executorLabel: exec-labels-lexical
    inputDefinitions:
      parameters:
        blocks:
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
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        uri:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-labels-lexical:
      container:
        args:
        - stage
        - labels_lexical
        - --params
        - '{{$.inputs.parameters[''params'']}}'
        - --store
        - '{{$.inputs.parameters[''store'']}}'
        - --run
        - '{{$.inputs.parameters[''run'']}}'
        - --shard
        - '{{$.inputs.parameters[''shard'']}}'
        - --processes
        - '{{$.inputs.parameters[''processes'']}}'
        - --input
        - blocks={{$.inputs.parameters['blocks']}}
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        command:
        - rbass
        image: localhost/rbass/pipeline:latest
pipelineInfo:
  name: labels-lexical
root:
  dag:
    outputs:
      parameters:
        uri:
          valueFromParameter:
            outputParameterKey: uri
            producerSubtask: labels-lexical
    tasks:
      labels-lexical:
        cachingOptions:
          enableCache: true
        componentRef:
          name: comp-labels-lexical
        inputs:
          parameters:
            blocks:
              componentInputParameter: blocks
            params:
              componentInputParameter: params
            processes:
              componentInputParameter: processes
            run:
              componentInputParameter: run
            shard:
              componentInputParameter: shard
            store:
              componentInputParameter: store
        taskInfo:
          name: labels-lexical
  inputDefinitions:
    parameters:
      blocks:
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
      store:
        parameterType: STRING
  outputDefinitions:
    parameters:
      uri:
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
