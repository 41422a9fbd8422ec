# Written by `rbass render` from params.yaml. Do not edit.
# PIPELINE DEFINITION
# Name: rbass
# Description: Trains BASS and R-BASS, and reports dropped blocks against ROUGE.
# Inputs:
#    params: str [Default: '{"seed":0,"precision":"auto","tracking":{"experiment":"rbass-demo","results":true},"part_size":256,"corpus":{"path":null,"train":2000,"val":200,"test":200,"recogniser":null,"language":null,"align":true,"run_commands":false,"include":[]},"blocks":{"seconds":3.0,"words":28,"speakers":false},"queries":null,"features":{"kind":"kaldi","mel_bins":40,"pitch":false},"conformer":{"width":96,"encoder_layers":3,"encoder_heads":4,"decoder_layers":2,"decoder_heads":4,"feed_forward":256,"kernel":15,"dropout":0.0,"spec_augment":false,"vocabulary":600},"asr":{"steps":2000,"batch_size":16,"learning_rate":0.003,"warmup_share":0.1,"weight_decay":0.01,"validate_every":500,"label_smoothing":0.1,"validation_size":200,"ctc_weight":0.3,"max_seconds":30.0,"checkpoint":null},"pretrained":null,"bass":{"steps":2500,"batch_size":16,"learning_rate":0.003,"warmup_share":0.1,"weight_decay":0.01,"validate_every":500,"label_smoothing":0.0,"validation_size":200,"schedule":"sampled","last_block_share":0.7,"freeze_encoder":true,"memory_size":4096,"updater":"concatenation","scout":null,"drop_pct":86.0},"labels":{"train_recordings":600,"lexical":{"threshold":0.0,"drop_share":null},"semantic":{"threshold":0.4,"drop_share":null,"model":"sentence-transformers/all-MiniLM-L6-v2"},"gain":null,"span":null},"adapt":null,"retrieval":null,"fnet":null,"gate":{"steps":500,"batch_size":32,"learning_rate":0.003,"warmup_share":0.1,"weight_decay":0.01,"validate_every":100,"train_recordings":null,"width":64,"heads":4,"dropout":0.0,"exploration":0.1,"draft_tokens":60,"validation_size":200},"scout":{"steps":400,"batch_size":8,"learning_rate":0.005,"warmup_share":0.1,"weight_decay":0.01,"validate_every":100,"labels":null,"width":32,"layers":2,"dropout":0.0,"opening_bonus":0.0,"validation_size":200},"select":{"drop_pct":null,"rouge_l_budget":0.5,"validation_size":null},"search":{"beam":4,"length_bonus":0.1,"max_tokens":60,"min_tokens":0,"no_repeat_ngram":0,"own_vote":0.1},"decode":{"split":"test","batch_size":256,"thresholds":[0.1,0.3,0.5,0.7,0.9],"precision":null,"systems":null},"evaluate":{"stem":false,"bert_model":"roberta-large","bert_layer":null,"unieval_model":null,"resamples":2000}}']
#    store: str [Default: 's3://rbass/store']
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
  comp-asr-check:
    executorLabel: exec-asr-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-baselines:
    executorLabel: exec-baselines
    inputDefinitions:
      parameters:
        blocks:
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
  comp-baselines-check:
    executorLabel: exec-baselines-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-bass:
    executorLabel: exec-bass
    inputDefinitions:
      parameters:
        asr:
          parameterType: STRING
        blocks:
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
  comp-bass-check:
    executorLabel: exec-bass-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-blocks:
    executorLabel: exec-blocks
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
  comp-blocks-check:
    executorLabel: exec-blocks-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-calibrate:
    executorLabel: exec-calibrate
    inputDefinitions:
      parameters:
        bass:
          parameterType: STRING
        blocks:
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
  comp-calibrate-check:
    executorLabel: exec-calibrate-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-corpus:
    executorLabel: exec-corpus
    inputDefinitions:
      parameters:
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
  comp-corpus-check:
    executorLabel: exec-corpus-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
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
  comp-decode-check:
    executorLabel: exec-decode-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-evaluate:
    executorLabel: exec-evaluate
    inputDefinitions:
      parameters:
        baselines:
          parameterType: STRING
        blocks:
          parameterType: STRING
        decode:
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
  comp-evaluate-check:
    executorLabel: exec-evaluate-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-features:
    executorLabel: exec-features
    inputDefinitions:
      parameters:
        corpus:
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
  comp-features-check:
    executorLabel: exec-features-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-gate-lexical:
    executorLabel: exec-gate-lexical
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
  comp-gate-lexical-check:
    executorLabel: exec-gate-lexical-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-gate-semantic:
    executorLabel: exec-gate-semantic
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
  comp-gate-semantic-check:
    executorLabel: exec-gate-semantic-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-labels-lexical:
    executorLabel: exec-labels-lexical
    inputDefinitions:
      parameters:
        blocks:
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
  comp-labels-lexical-check:
    executorLabel: exec-labels-lexical-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-labels-semantic:
    executorLabel: exec-labels-semantic
    inputDefinitions:
      parameters:
        blocks:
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
  comp-labels-semantic-check:
    executorLabel: exec-labels-semantic-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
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
  comp-report-check:
    executorLabel: exec-report-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
  comp-scout-lexical:
    executorLabel: exec-scout-lexical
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
  comp-scout-lexical-check:
    executorLabel: exec-scout-lexical-check
    inputDefinitions:
      parameters:
        outcome:
          parameterType: STRING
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
  comp-scout-semantic-check:
    executorLabel: exec-scout-semantic-check
    inputDefinitions:
      parameters:
        outcome:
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
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '8'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 8.0
          cpuRequest: 8.0
          memoryLimit: 34.359738368
          memoryRequest: 34.359738368
          resourceCpuLimit: '8'
          resourceCpuRequest: '8'
          resourceMemoryLimit: 32Gi
          resourceMemoryRequest: 32Gi
    exec-asr-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
    exec-baselines:
      container:
        args:
        - stage
        - baselines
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
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        image: localhost/rbass/pipeline:latest
        resources:
          cpuLimit: 2.0
          cpuRequest: 2.0
          memoryLimit: 4.294967296
          memoryRequest: 4.294967296
          resourceCpuLimit: '2'
          resourceCpuRequest: '2'
          resourceMemoryLimit: 4Gi
          resourceMemoryRequest: 4Gi
    exec-baselines-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/pipeline:latest
    exec-bass:
      container:
        args:
        - stage
        - bass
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
        - asr={{$.inputs.parameters['asr']}}
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '8'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 8.0
          cpuRequest: 8.0
          memoryLimit: 34.359738368
          memoryRequest: 34.359738368
          resourceCpuLimit: '8'
          resourceCpuRequest: '8'
          resourceMemoryLimit: 32Gi
          resourceMemoryRequest: 32Gi
    exec-bass-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
    exec-blocks:
      container:
        args:
        - stage
        - blocks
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
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        image: localhost/rbass/pipeline:latest
        resources:
          cpuLimit: 2.0
          cpuRequest: 2.0
          memoryLimit: 4.294967296
          memoryRequest: 4.294967296
          resourceCpuLimit: '2'
          resourceCpuRequest: '2'
          resourceMemoryLimit: 4Gi
          resourceMemoryRequest: 4Gi
    exec-blocks-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/pipeline:latest
    exec-calibrate:
      container:
        args:
        - stage
        - calibrate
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
        - scout_lexical={{$.inputs.parameters['scout_lexical']}}
        - --input
        - bass={{$.inputs.parameters['bass']}}
        - --input
        - scout_semantic={{$.inputs.parameters['scout_semantic']}}
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '4'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 4.0
          memoryLimit: 17.179869184
          memoryRequest: 17.179869184
          resourceCpuLimit: '4'
          resourceCpuRequest: '4'
          resourceMemoryLimit: 16Gi
          resourceMemoryRequest: 16Gi
    exec-calibrate-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
    exec-corpus:
      container:
        args:
        - stage
        - corpus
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
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '8'
        image: localhost/rbass/pipeline:latest
        resources:
          cpuLimit: 8.0
          cpuRequest: 8.0
          memoryLimit: 8.589934592
          memoryRequest: 8.589934592
          resourceCpuLimit: '8'
          resourceCpuRequest: '8'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 8Gi
    exec-corpus-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/pipeline:latest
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
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '4'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 4.0
          memoryLimit: 17.179869184
          memoryRequest: 17.179869184
          resourceCpuLimit: '4'
          resourceCpuRequest: '4'
          resourceMemoryLimit: 16Gi
          resourceMemoryRequest: 16Gi
    exec-decode-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
    exec-evaluate:
      container:
        args:
        - stage
        - evaluate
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
        - decode={{$.inputs.parameters['decode']}}
        - --input
        - baselines={{$.inputs.parameters['baselines']}}
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '4'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 4.0
          memoryLimit: 17.179869184
          memoryRequest: 17.179869184
          resourceCpuLimit: '4'
          resourceCpuRequest: '4'
          resourceMemoryLimit: 16Gi
          resourceMemoryRequest: 16Gi
    exec-evaluate-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
    exec-features:
      container:
        args:
        - stage
        - features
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
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '8'
        image: localhost/rbass/pipeline:latest
        resources:
          cpuLimit: 8.0
          cpuRequest: 8.0
          memoryLimit: 8.589934592
          memoryRequest: 8.589934592
          resourceCpuLimit: '8'
          resourceCpuRequest: '8'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 8Gi
    exec-features-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/pipeline:latest
    exec-gate-lexical:
      container:
        args:
        - stage
        - gate_lexical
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
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '8'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 8.0
          cpuRequest: 8.0
          memoryLimit: 34.359738368
          memoryRequest: 34.359738368
          resourceCpuLimit: '8'
          resourceCpuRequest: '8'
          resourceMemoryLimit: 32Gi
          resourceMemoryRequest: 32Gi
    exec-gate-lexical-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
    exec-gate-semantic:
      container:
        args:
        - stage
        - gate_semantic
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
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '8'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 8.0
          cpuRequest: 8.0
          memoryLimit: 34.359738368
          memoryRequest: 34.359738368
          resourceCpuLimit: '8'
          resourceCpuRequest: '8'
          resourceMemoryLimit: 32Gi
          resourceMemoryRequest: 32Gi
    exec-gate-semantic-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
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
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        image: localhost/rbass/pipeline:latest
        resources:
          cpuLimit: 2.0
          cpuRequest: 2.0
          memoryLimit: 4.294967296
          memoryRequest: 4.294967296
          resourceCpuLimit: '2'
          resourceCpuRequest: '2'
          resourceMemoryLimit: 4Gi
          resourceMemoryRequest: 4Gi
    exec-labels-lexical-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/pipeline:latest
    exec-labels-semantic:
      container:
        args:
        - stage
        - labels_semantic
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
        - --uri-file
        - '{{$.outputs.parameters[''uri''].output_file}}'
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '4'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 4.0
          memoryLimit: 17.179869184
          memoryRequest: 17.179869184
          resourceCpuLimit: '4'
          resourceCpuRequest: '4'
          resourceMemoryLimit: 16Gi
          resourceMemoryRequest: 16Gi
    exec-labels-semantic-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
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
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '2'
        image: localhost/rbass/pipeline:latest
        resources:
          cpuLimit: 2.0
          cpuRequest: 2.0
          memoryLimit: 4.294967296
          memoryRequest: 4.294967296
          resourceCpuLimit: '2'
          resourceCpuRequest: '2'
          resourceMemoryLimit: 4Gi
          resourceMemoryRequest: 4Gi
    exec-report-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/pipeline:latest
    exec-scout-lexical:
      container:
        args:
        - stage
        - scout_lexical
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
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '8'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 8.0
          cpuRequest: 8.0
          memoryLimit: 34.359738368
          memoryRequest: 34.359738368
          resourceCpuLimit: '8'
          resourceCpuRequest: '8'
          resourceMemoryLimit: 32Gi
          resourceMemoryRequest: 32Gi
    exec-scout-lexical-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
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
        - --defer-failure
        command:
        - rbass
        env:
        - name: OMP_NUM_THREADS
          value: '8'
        image: localhost/rbass/train:latest
        resources:
          accelerator:
            count: '1'
            resourceCount: '1'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 8.0
          cpuRequest: 8.0
          memoryLimit: 34.359738368
          memoryRequest: 34.359738368
          resourceCpuLimit: '8'
          resourceCpuRequest: '8'
          resourceMemoryLimit: 32Gi
          resourceMemoryRequest: 32Gi
    exec-scout-semantic-check:
      container:
        args:
        - '{{$.inputs.parameters[''outcome'']}}'
        command:
        - sh
        - -c
        - case "$0" in s3://*) ;; *) printf "%s\n" "$0" >&2; exit 1;; esac
        image: localhost/rbass/train:latest
pipelineInfo:
  description: Trains BASS and R-BASS, and reports dropped blocks against ROUGE.
  name: rbass
root:
  dag:
    tasks:
      asr:
        cachingOptions: {}
        componentRef:
          name: comp-asr
        dependentTasks:
        - corpus
        - corpus-check
        - features
        - features-check
        inputs:
          parameters:
            corpus:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: corpus
            features:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
            gpus:
              runtimeValue:
                constant: '1'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: asr
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 1000
          policy: POLICY_ALWAYS
        taskInfo:
          name: asr
      asr-check:
        cachingOptions: {}
        componentRef:
          name: comp-asr-check
        dependentTasks:
        - asr
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: asr
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: asr-check
      baselines:
        cachingOptions: {}
        componentRef:
          name: comp-baselines
        dependentTasks:
        - blocks
        - blocks-check
        inputs:
          parameters:
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            gpus:
              runtimeValue:
                constant: '0'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: baselines
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: baselines
      baselines-check:
        cachingOptions: {}
        componentRef:
          name: comp-baselines-check
        dependentTasks:
        - baselines
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: baselines
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: baselines-check
      bass:
        cachingOptions: {}
        componentRef:
          name: comp-bass
        dependentTasks:
        - asr
        - asr-check
        - blocks
        - blocks-check
        - features
        - features-check
        inputs:
          parameters:
            asr:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: asr
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            features:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
            gpus:
              runtimeValue:
                constant: '1'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: bass
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 1000
          policy: POLICY_ALWAYS
        taskInfo:
          name: bass
      bass-check:
        cachingOptions: {}
        componentRef:
          name: comp-bass-check
        dependentTasks:
        - bass
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: bass
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: bass-check
      blocks:
        cachingOptions: {}
        componentRef:
          name: comp-blocks
        dependentTasks:
        - corpus
        - corpus-check
        - features
        - features-check
        inputs:
          parameters:
            corpus:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: corpus
            features:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
            gpus:
              runtimeValue:
                constant: '0'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: blocks
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: blocks
      blocks-check:
        cachingOptions: {}
        componentRef:
          name: comp-blocks-check
        dependentTasks:
        - blocks
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: blocks-check
      calibrate:
        cachingOptions: {}
        componentRef:
          name: comp-calibrate
        dependentTasks:
        - bass
        - bass-check
        - blocks
        - blocks-check
        - features
        - features-check
        - scout-lexical
        - scout-lexical-check
        - scout-semantic
        - scout-semantic-check
        inputs:
          parameters:
            bass:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: bass
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            features:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
            gpus:
              runtimeValue:
                constant: '1'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            scout_lexical:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: scout-lexical
            scout_semantic:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: scout-semantic
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: calibrate
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: calibrate
      calibrate-check:
        cachingOptions: {}
        componentRef:
          name: comp-calibrate-check
        dependentTasks:
        - calibrate
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: calibrate
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: calibrate-check
      corpus:
        cachingOptions: {}
        componentRef:
          name: comp-corpus
        inputs:
          parameters:
            gpus:
              runtimeValue:
                constant: '0'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: corpus
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: corpus
      corpus-check:
        cachingOptions: {}
        componentRef:
          name: comp-corpus-check
        dependentTasks:
        - corpus
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: corpus
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: corpus-check
      decode:
        cachingOptions: {}
        componentRef:
          name: comp-decode
        dependentTasks:
        - bass
        - bass-check
        - blocks
        - blocks-check
        - calibrate
        - calibrate-check
        - features
        - features-check
        - gate-lexical
        - gate-lexical-check
        - gate-semantic
        - gate-semantic-check
        - labels-lexical
        - labels-lexical-check
        - labels-semantic
        - labels-semantic-check
        - scout-lexical
        - scout-lexical-check
        - scout-semantic
        - scout-semantic-check
        inputs:
          parameters:
            bass:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: bass
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            calibrate:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: calibrate
            features:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
            gate_lexical:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: gate-lexical
            gate_semantic:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: gate-semantic
            gpus:
              runtimeValue:
                constant: '1'
            labels_lexical:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-lexical
            labels_semantic:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-semantic
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            scout_lexical:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: scout-lexical
            scout_semantic:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: scout-semantic
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: decode
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: decode
      decode-check:
        cachingOptions: {}
        componentRef:
          name: comp-decode-check
        dependentTasks:
        - decode
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: decode
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: decode-check
      evaluate:
        cachingOptions: {}
        componentRef:
          name: comp-evaluate
        dependentTasks:
        - baselines
        - baselines-check
        - blocks
        - blocks-check
        - decode
        - decode-check
        inputs:
          parameters:
            baselines:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: baselines
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            decode:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: decode
            gpus:
              runtimeValue:
                constant: '1'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: evaluate
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: evaluate
      evaluate-check:
        cachingOptions: {}
        componentRef:
          name: comp-evaluate-check
        dependentTasks:
        - evaluate
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: evaluate
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: evaluate-check
      features:
        cachingOptions: {}
        componentRef:
          name: comp-features
        dependentTasks:
        - corpus
        - corpus-check
        inputs:
          parameters:
            corpus:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: corpus
            gpus:
              runtimeValue:
                constant: '0'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: features
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: features
      features-check:
        cachingOptions: {}
        componentRef:
          name: comp-features-check
        dependentTasks:
        - features
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: features-check
      gate-lexical:
        cachingOptions: {}
        componentRef:
          name: comp-gate-lexical
        dependentTasks:
        - bass
        - bass-check
        - blocks
        - blocks-check
        - features
        - features-check
        - labels-lexical
        - labels-lexical-check
        inputs:
          parameters:
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            features:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
            gpus:
              runtimeValue:
                constant: '1'
            labels:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-lexical
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: gate-lexical
            store:
              componentInputParameter: store
            summarizer:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: bass
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 1000
          policy: POLICY_ALWAYS
        taskInfo:
          name: gate-lexical
      gate-lexical-check:
        cachingOptions: {}
        componentRef:
          name: comp-gate-lexical-check
        dependentTasks:
        - gate-lexical
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: gate-lexical
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: gate-lexical-check
      gate-semantic:
        cachingOptions: {}
        componentRef:
          name: comp-gate-semantic
        dependentTasks:
        - bass
        - bass-check
        - blocks
        - blocks-check
        - features
        - features-check
        - labels-semantic
        - labels-semantic-check
        inputs:
          parameters:
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            features:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
            gpus:
              runtimeValue:
                constant: '1'
            labels:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-semantic
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: gate-semantic
            store:
              componentInputParameter: store
            summarizer:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: bass
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 1000
          policy: POLICY_ALWAYS
        taskInfo:
          name: gate-semantic
      gate-semantic-check:
        cachingOptions: {}
        componentRef:
          name: comp-gate-semantic-check
        dependentTasks:
        - gate-semantic
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: gate-semantic
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: gate-semantic-check
      labels-lexical:
        cachingOptions: {}
        componentRef:
          name: comp-labels-lexical
        dependentTasks:
        - blocks
        - blocks-check
        inputs:
          parameters:
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            gpus:
              runtimeValue:
                constant: '0'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: labels-lexical
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: labels-lexical
      labels-lexical-check:
        cachingOptions: {}
        componentRef:
          name: comp-labels-lexical-check
        dependentTasks:
        - labels-lexical
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-lexical
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: labels-lexical-check
      labels-semantic:
        cachingOptions: {}
        componentRef:
          name: comp-labels-semantic
        dependentTasks:
        - blocks
        - blocks-check
        inputs:
          parameters:
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            gpus:
              runtimeValue:
                constant: '1'
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: labels-semantic
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: labels-semantic
      labels-semantic-check:
        cachingOptions: {}
        componentRef:
          name: comp-labels-semantic-check
        dependentTasks:
        - labels-semantic
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-semantic
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: labels-semantic-check
      report:
        cachingOptions: {}
        componentRef:
          name: comp-report
        dependentTasks:
        - asr
        - asr-check
        - baselines
        - baselines-check
        - blocks
        - blocks-check
        - decode
        - decode-check
        - evaluate
        - evaluate-check
        - labels-lexical
        - labels-lexical-check
        - labels-semantic
        - labels-semantic-check
        inputs:
          parameters:
            asr:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: asr
            baselines:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: baselines
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            decode:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: decode
            evaluate:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: evaluate
            gpus:
              runtimeValue:
                constant: '0'
            labels_lexical:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-lexical
            labels_semantic:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-semantic
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: report
            store:
              componentInputParameter: store
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 10
          policy: POLICY_ALWAYS
        taskInfo:
          name: report
      report-check:
        cachingOptions: {}
        componentRef:
          name: comp-report-check
        dependentTasks:
        - report
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: report
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: report-check
      scout-lexical:
        cachingOptions: {}
        componentRef:
          name: comp-scout-lexical
        dependentTasks:
        - bass
        - bass-check
        - blocks
        - blocks-check
        - features
        - features-check
        - labels-lexical
        - labels-lexical-check
        inputs:
          parameters:
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            features:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
            gpus:
              runtimeValue:
                constant: '1'
            labels:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-lexical
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: scout-lexical
            store:
              componentInputParameter: store
            summarizer:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: bass
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 1000
          policy: POLICY_ALWAYS
        taskInfo:
          name: scout-lexical
      scout-lexical-check:
        cachingOptions: {}
        componentRef:
          name: comp-scout-lexical-check
        dependentTasks:
        - scout-lexical
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: scout-lexical
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: scout-lexical-check
      scout-semantic:
        cachingOptions: {}
        componentRef:
          name: comp-scout-semantic
        dependentTasks:
        - bass
        - bass-check
        - blocks
        - blocks-check
        - features
        - features-check
        - labels-semantic
        - labels-semantic-check
        inputs:
          parameters:
            blocks:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: blocks
            features:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: features
            gpus:
              runtimeValue:
                constant: '1'
            labels:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: labels-semantic
            models:
              runtimeValue:
                constant: '{}'
            params:
              componentInputParameter: params
            processes:
              runtimeValue:
                constant: '1'
            run:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            shard:
              runtimeValue:
                constant: 1/1
            step:
              runtimeValue:
                constant: scout-semantic
            store:
              componentInputParameter: store
            summarizer:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: bass
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 1000
          policy: POLICY_ALWAYS
        taskInfo:
          name: scout-semantic
      scout-semantic-check:
        cachingOptions: {}
        componentRef:
          name: comp-scout-semantic-check
        dependentTasks:
        - scout-semantic
        inputs:
          parameters:
            outcome:
              taskOutputParameter:
                outputParameterKey: uri
                producerTask: scout-semantic
        retryPolicy:
          backoffDuration: 30s
          backoffFactor: 1.0
          backoffMaxDuration: 2592000s
          maxRetryCount: 3
          policy: POLICY_ON_ERROR
        taskInfo:
          name: scout-semantic-check
  inputDefinitions:
    parameters:
      params:
        defaultValue: '{"seed":0,"precision":"auto","tracking":{"experiment":"rbass-demo","results":true},"part_size":256,"corpus":{"path":null,"train":2000,"val":200,"test":200,"recogniser":null,"language":null,"align":true,"run_commands":false,"include":[]},"blocks":{"seconds":3.0,"words":28,"speakers":false},"queries":null,"features":{"kind":"kaldi","mel_bins":40,"pitch":false},"conformer":{"width":96,"encoder_layers":3,"encoder_heads":4,"decoder_layers":2,"decoder_heads":4,"feed_forward":256,"kernel":15,"dropout":0.0,"spec_augment":false,"vocabulary":600},"asr":{"steps":2000,"batch_size":16,"learning_rate":0.003,"warmup_share":0.1,"weight_decay":0.01,"validate_every":500,"label_smoothing":0.1,"validation_size":200,"ctc_weight":0.3,"max_seconds":30.0,"checkpoint":null},"pretrained":null,"bass":{"steps":2500,"batch_size":16,"learning_rate":0.003,"warmup_share":0.1,"weight_decay":0.01,"validate_every":500,"label_smoothing":0.0,"validation_size":200,"schedule":"sampled","last_block_share":0.7,"freeze_encoder":true,"memory_size":4096,"updater":"concatenation","scout":null,"drop_pct":86.0},"labels":{"train_recordings":600,"lexical":{"threshold":0.0,"drop_share":null},"semantic":{"threshold":0.4,"drop_share":null,"model":"sentence-transformers/all-MiniLM-L6-v2"},"gain":null,"span":null},"adapt":null,"retrieval":null,"fnet":null,"gate":{"steps":500,"batch_size":32,"learning_rate":0.003,"warmup_share":0.1,"weight_decay":0.01,"validate_every":100,"train_recordings":null,"width":64,"heads":4,"dropout":0.0,"exploration":0.1,"draft_tokens":60,"validation_size":200},"scout":{"steps":400,"batch_size":8,"learning_rate":0.005,"warmup_share":0.1,"weight_decay":0.01,"validate_every":100,"labels":null,"width":32,"layers":2,"dropout":0.0,"opening_bonus":0.0,"validation_size":200},"select":{"drop_pct":null,"rouge_l_budget":0.5,"validation_size":null},"search":{"beam":4,"length_bonus":0.1,"max_tokens":60,"min_tokens":0,"no_repeat_ngram":0,"own_vote":0.1},"decode":{"split":"test","batch_size":256,"thresholds":[0.1,0.3,0.5,0.7,0.9],"precision":null,"systems":null},"evaluate":{"stem":false,"bert_model":"roberta-large","bert_layer":null,"unieval_model":null,"resamples":2000}}'
        isOptional: true
        parameterType: STRING
      store:
        defaultValue: s3://rbass/store
        isOptional: true
        parameterType: STRING
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-asr:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 8Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 30Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-asr-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-baselines:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 256Mi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/pipeline:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 5Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
        exec-bass:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 8Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 30Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-bass-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-blocks:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 256Mi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/pipeline:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 5Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
        exec-calibrate:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 1Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 20Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-calibrate-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-corpus:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 1Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/pipeline:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 10Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
        exec-decode:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 1Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 20Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-decode-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-evaluate:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 1Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 20Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-evaluate-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-features:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 1Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/pipeline:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 10Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
        exec-gate-lexical:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 8Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 30Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-gate-lexical-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-gate-semantic:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 8Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 30Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-gate-semantic-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-labels-lexical:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 256Mi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/pipeline:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 5Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
        exec-labels-semantic:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 1Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 20Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-labels-semantic-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-report:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 256Mi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/pipeline:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 5Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
        exec-scout-lexical:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 8Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 30Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-scout-lexical-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-scout-semantic:
          configMapAsEnv:
          - configMapName: rbass
            configMapNameParameter:
              runtimeValue:
                constant: rbass
            keyToEnv:
            - configMapKey: MLFLOW_TRACKING_URI
              envVar: MLFLOW_TRACKING_URI
            - configMapKey: AWS_ENDPOINT_URL_S3
              envVar: AWS_ENDPOINT_URL_S3
            - configMapKey: AWS_DEFAULT_REGION
              envVar: AWS_DEFAULT_REGION
            optional: true
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            sizeLimit: 8Gi
            volumeName: shared-memory
          - mountPath: /scratch
            volumeName: scratch
          initContainers:
          - command:
            - 'true'
            image: localhost/rbass/train:latest
            name: disk
            resources:
              requests:
                ephemeral-storage: 30Gi
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: true
            secretName: rbass-s3
            secretNameParameter:
              runtimeValue:
                constant: rbass-s3
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
        exec-scout-semantic-check:
          tolerations:
          - effect: NoSchedule
            key: nvidia.com/gpu
            operator: Exists
