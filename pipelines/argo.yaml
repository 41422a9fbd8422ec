# Written by `rbass render` from params.yaml. Do not edit.
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: rbass
spec:
  entrypoint: pipeline
  serviceAccountName: rbass
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    fsGroup: 1000
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile:
      type: RuntimeDefault
  arguments:
    parameters:
    - name: store
      value: s3://rbass/store
    - name: params
      value: '{"seed":0,"precision":"auto","tracking":{"experiment":"rbass-demo","results":true},"part_size":256,"corpus":{"path":null,"train":2000,"val":200,"test":200,"recogniser":null,"language":null,"align":true,"run_commands":false,"include":[]},"blocks":{"seconds":3.0,"words":28,"speakers":false},"queries":null,"features":{"kind":"kaldi","mel_bins":40,"pitch":false},"conformer":{"width":96,"encoder_layers":3,"encoder_heads":4,"decoder_layers":2,"decoder_heads":4,"feed_forward":256,"kernel":15,"dropout":0.0,"spec_augment":false,"vocabulary":600},"asr":{"steps":2000,"batch_size":16,"learning_rate":0.003,"warmup_share":0.1,"weight_decay":0.01,"validate_every":500,"label_smoothing":0.1,"validation_size":200,"ctc_weight":0.3,"max_seconds":30.0,"checkpoint":null},"pretrained":null,"bass":{"steps":2500,"batch_size":16,"learning_rate":0.003,"warmup_share":0.1,"weight_decay":0.01,"validate_every":500,"label_smoothing":0.0,"validation_size":200,"schedule":"sampled","last_block_share":0.7,"freeze_encoder":true,"memory_size":4096,"updater":"concatenation","scout":null,"drop_pct":86.0},"labels":{"train_recordings":600,"lexical":{"threshold":0.0,"drop_share":null},"semantic":{"threshold":0.4,"drop_share":null,"model":"sentence-transformers/all-MiniLM-L6-v2"},"gain":null,"span":null},"adapt":null,"retrieval":null,"fnet":null,"gate":{"steps":500,"batch_size":32,"learning_rate":0.003,"warmup_share":0.1,"weight_decay":0.01,"validate_every":100,"train_recordings":null,"width":64,"heads":4,"dropout":0.0,"exploration":0.1,"draft_tokens":60,"validation_size":200},"scout":{"steps":400,"batch_size":8,"learning_rate":0.005,"warmup_share":0.1,"weight_decay":0.01,"validate_every":100,"labels":null,"width":32,"layers":2,"dropout":0.0,"opening_bonus":0.0,"validation_size":200},"select":{"drop_pct":null,"rouge_l_budget":0.5,"validation_size":null},"search":{"beam":4,"length_bonus":0.1,"max_tokens":60,"min_tokens":0,"no_repeat_ngram":0,"own_vote":0.1},"decode":{"split":"test","batch_size":256,"thresholds":[0.1,0.3,0.5,0.7,0.9],"precision":null,"systems":null},"evaluate":{"stem":false,"bert_model":"roberta-large","bert_layer":null,"unieval_model":null,"resamples":2000}}'
  templates:
  - name: pipeline
    dag:
      tasks:
      - name: corpus
        template: corpus
      - name: features
        template: features
        dependencies:
        - corpus
        arguments:
          parameters:
          - name: corpus
            value: '{{tasks.corpus.outputs.parameters.uri}}'
      - name: asr
        template: asr
        dependencies:
        - corpus
        - features
        arguments:
          parameters:
          - name: corpus
            value: '{{tasks.corpus.outputs.parameters.uri}}'
          - name: features
            value: '{{tasks.features.outputs.parameters.uri}}'
      - name: blocks
        template: blocks
        dependencies:
        - corpus
        - features
        arguments:
          parameters:
          - name: corpus
            value: '{{tasks.corpus.outputs.parameters.uri}}'
          - name: features
            value: '{{tasks.features.outputs.parameters.uri}}'
      - name: labels-lexical
        template: labels-lexical
        dependencies:
        - blocks
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
      - name: labels-semantic
        template: labels-semantic
        dependencies:
        - blocks
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
      - name: bass
        template: bass
        dependencies:
        - asr
        - blocks
        - features
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
          - name: features
            value: '{{tasks.features.outputs.parameters.uri}}'
          - name: asr
            value: '{{tasks.asr.outputs.parameters.uri}}'
      - name: gate-lexical
        template: gate-lexical
        dependencies:
        - bass
        - blocks
        - features
        - labels-lexical
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
          - name: features
            value: '{{tasks.features.outputs.parameters.uri}}'
          - name: labels
            value: '{{tasks.labels-lexical.outputs.parameters.uri}}'
          - name: summarizer
            value: '{{tasks.bass.outputs.parameters.uri}}'
      - name: scout-lexical
        template: scout-lexical
        dependencies:
        - bass
        - blocks
        - features
        - labels-lexical
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
          - name: features
            value: '{{tasks.features.outputs.parameters.uri}}'
          - name: labels
            value: '{{tasks.labels-lexical.outputs.parameters.uri}}'
          - name: summarizer
            value: '{{tasks.bass.outputs.parameters.uri}}'
      - name: gate-semantic
        template: gate-semantic
        dependencies:
        - bass
        - blocks
        - features
        - labels-semantic
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
          - name: features
            value: '{{tasks.features.outputs.parameters.uri}}'
          - name: labels
            value: '{{tasks.labels-semantic.outputs.parameters.uri}}'
          - name: summarizer
            value: '{{tasks.bass.outputs.parameters.uri}}'
      - name: scout-semantic
        template: scout-semantic
        dependencies:
        - bass
        - blocks
        - features
        - labels-semantic
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
          - name: features
            value: '{{tasks.features.outputs.parameters.uri}}'
          - name: labels
            value: '{{tasks.labels-semantic.outputs.parameters.uri}}'
          - name: summarizer
            value: '{{tasks.bass.outputs.parameters.uri}}'
      - name: calibrate
        template: calibrate
        dependencies:
        - bass
        - blocks
        - features
        - scout-lexical
        - scout-semantic
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
          - name: features
            value: '{{tasks.features.outputs.parameters.uri}}'
          - name: scout_lexical
            value: '{{tasks.scout-lexical.outputs.parameters.uri}}'
          - name: bass
            value: '{{tasks.bass.outputs.parameters.uri}}'
          - name: scout_semantic
            value: '{{tasks.scout-semantic.outputs.parameters.uri}}'
      - name: baselines
        template: baselines
        dependencies:
        - blocks
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
      - name: decode
        template: decode
        dependencies:
        - bass
        - blocks
        - calibrate
        - features
        - gate-lexical
        - gate-semantic
        - labels-lexical
        - labels-semantic
        - scout-lexical
        - scout-semantic
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
          - name: features
            value: '{{tasks.features.outputs.parameters.uri}}'
          - name: labels_lexical
            value: '{{tasks.labels-lexical.outputs.parameters.uri}}'
          - name: labels_semantic
            value: '{{tasks.labels-semantic.outputs.parameters.uri}}'
          - name: bass
            value: '{{tasks.bass.outputs.parameters.uri}}'
          - name: gate_lexical
            value: '{{tasks.gate-lexical.outputs.parameters.uri}}'
          - name: scout_lexical
            value: '{{tasks.scout-lexical.outputs.parameters.uri}}'
          - name: gate_semantic
            value: '{{tasks.gate-semantic.outputs.parameters.uri}}'
          - name: scout_semantic
            value: '{{tasks.scout-semantic.outputs.parameters.uri}}'
          - name: calibrate
            value: '{{tasks.calibrate.outputs.parameters.uri}}'
      - name: evaluate
        template: evaluate
        dependencies:
        - baselines
        - blocks
        - decode
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
          - name: decode
            value: '{{tasks.decode.outputs.parameters.uri}}'
          - name: baselines
            value: '{{tasks.baselines.outputs.parameters.uri}}'
      - name: report
        template: report
        dependencies:
        - asr
        - baselines
        - blocks
        - decode
        - evaluate
        - labels-lexical
        - labels-semantic
        arguments:
          parameters:
          - name: blocks
            value: '{{tasks.blocks.outputs.parameters.uri}}'
          - name: evaluate
            value: '{{tasks.evaluate.outputs.parameters.uri}}'
          - name: decode
            value: '{{tasks.decode.outputs.parameters.uri}}'
          - name: baselines
            value: '{{tasks.baselines.outputs.parameters.uri}}'
          - name: labels_lexical
            value: '{{tasks.labels-lexical.outputs.parameters.uri}}'
          - name: labels_semantic
            value: '{{tasks.labels-semantic.outputs.parameters.uri}}'
          - name: asr
            value: '{{tasks.asr.outputs.parameters.uri}}'
  - name: corpus
    inputs:
      parameters: []
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 1Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/pipeline:latest
      command:
      - rbass
      args:
      - stage
      - corpus
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - corpus
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '0'
      - --models
      - '{}'
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '8'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '8'
          memory: 8Gi
          ephemeral-storage: 10Gi
        limits:
          cpu: '8'
          memory: 8Gi
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: features
    inputs:
      parameters:
      - name: corpus
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 1Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/pipeline:latest
      command:
      - rbass
      args:
      - stage
      - features
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - features
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '0'
      - --models
      - '{}'
      - --input
      - corpus={{inputs.parameters.corpus}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '8'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '8'
          memory: 8Gi
          ephemeral-storage: 10Gi
        limits:
          cpu: '8'
          memory: 8Gi
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: asr
    inputs:
      parameters:
      - name: corpus
      - name: features
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '1000'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 8Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - asr
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - asr
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - corpus={{inputs.parameters.corpus}}
      - --input
      - features={{inputs.parameters.features}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '8'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 30Gi
        limits:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: blocks
    inputs:
      parameters:
      - name: corpus
      - name: features
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 256Mi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/pipeline:latest
      command:
      - rbass
      args:
      - stage
      - blocks
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - blocks
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '0'
      - --models
      - '{}'
      - --input
      - corpus={{inputs.parameters.corpus}}
      - --input
      - features={{inputs.parameters.features}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '2'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '2'
          memory: 4Gi
          ephemeral-storage: 5Gi
        limits:
          cpu: '2'
          memory: 4Gi
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: labels-lexical
    inputs:
      parameters:
      - name: blocks
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 256Mi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/pipeline:latest
      command:
      - rbass
      args:
      - stage
      - labels_lexical
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - labels-lexical
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '0'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '2'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '2'
          memory: 4Gi
          ephemeral-storage: 5Gi
        limits:
          cpu: '2'
          memory: 4Gi
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: labels-semantic
    inputs:
      parameters:
      - name: blocks
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 1Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - labels_semantic
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - labels-semantic
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '4'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '4'
          memory: 16Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 20Gi
        limits:
          cpu: '4'
          memory: 16Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: bass
    inputs:
      parameters:
      - name: blocks
      - name: features
      - name: asr
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '1000'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 8Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - bass
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - bass
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --input
      - features={{inputs.parameters.features}}
      - --input
      - asr={{inputs.parameters.asr}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '8'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 30Gi
        limits:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: gate-lexical
    inputs:
      parameters:
      - name: blocks
      - name: features
      - name: labels
      - name: summarizer
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '1000'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 8Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - gate_lexical
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - gate-lexical
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --input
      - features={{inputs.parameters.features}}
      - --input
      - labels={{inputs.parameters.labels}}
      - --input
      - summarizer={{inputs.parameters.summarizer}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '8'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 30Gi
        limits:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: scout-lexical
    inputs:
      parameters:
      - name: blocks
      - name: features
      - name: labels
      - name: summarizer
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '1000'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 8Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - scout_lexical
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - scout-lexical
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --input
      - features={{inputs.parameters.features}}
      - --input
      - labels={{inputs.parameters.labels}}
      - --input
      - summarizer={{inputs.parameters.summarizer}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '8'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 30Gi
        limits:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: gate-semantic
    inputs:
      parameters:
      - name: blocks
      - name: features
      - name: labels
      - name: summarizer
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '1000'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 8Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - gate_semantic
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - gate-semantic
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --input
      - features={{inputs.parameters.features}}
      - --input
      - labels={{inputs.parameters.labels}}
      - --input
      - summarizer={{inputs.parameters.summarizer}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '8'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 30Gi
        limits:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: scout-semantic
    inputs:
      parameters:
      - name: blocks
      - name: features
      - name: labels
      - name: summarizer
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '1000'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 8Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - scout_semantic
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - scout-semantic
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --input
      - features={{inputs.parameters.features}}
      - --input
      - labels={{inputs.parameters.labels}}
      - --input
      - summarizer={{inputs.parameters.summarizer}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '8'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 30Gi
        limits:
          cpu: '8'
          memory: 32Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: calibrate
    inputs:
      parameters:
      - name: blocks
      - name: features
      - name: scout_lexical
      - name: bass
      - name: scout_semantic
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 1Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - calibrate
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - calibrate
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --input
      - features={{inputs.parameters.features}}
      - --input
      - scout_lexical={{inputs.parameters.scout_lexical}}
      - --input
      - bass={{inputs.parameters.bass}}
      - --input
      - scout_semantic={{inputs.parameters.scout_semantic}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '4'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '4'
          memory: 16Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 20Gi
        limits:
          cpu: '4'
          memory: 16Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: baselines
    inputs:
      parameters:
      - name: blocks
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 256Mi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/pipeline:latest
      command:
      - rbass
      args:
      - stage
      - baselines
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - baselines
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '0'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '2'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '2'
          memory: 4Gi
          ephemeral-storage: 5Gi
        limits:
          cpu: '2'
          memory: 4Gi
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: decode
    inputs:
      parameters:
      - name: blocks
      - name: features
      - name: labels_lexical
      - name: labels_semantic
      - name: bass
      - name: gate_lexical
      - name: scout_lexical
      - name: gate_semantic
      - name: scout_semantic
      - name: calibrate
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 1Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - decode
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - decode
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --input
      - features={{inputs.parameters.features}}
      - --input
      - labels_lexical={{inputs.parameters.labels_lexical}}
      - --input
      - labels_semantic={{inputs.parameters.labels_semantic}}
      - --input
      - bass={{inputs.parameters.bass}}
      - --input
      - gate_lexical={{inputs.parameters.gate_lexical}}
      - --input
      - scout_lexical={{inputs.parameters.scout_lexical}}
      - --input
      - gate_semantic={{inputs.parameters.gate_semantic}}
      - --input
      - scout_semantic={{inputs.parameters.scout_semantic}}
      - --input
      - calibrate={{inputs.parameters.calibrate}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '4'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '4'
          memory: 16Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 20Gi
        limits:
          cpu: '4'
          memory: 16Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: evaluate
    inputs:
      parameters:
      - name: blocks
      - name: decode
      - name: baselines
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    tolerations:
    - operator: Exists
      key: nvidia.com/gpu
      effect: NoSchedule
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 1Gi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/train:latest
      command:
      - rbass
      args:
      - stage
      - evaluate
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - evaluate
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '1'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --input
      - decode={{inputs.parameters.decode}}
      - --input
      - baselines={{inputs.parameters.baselines}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '4'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '4'
          memory: 16Gi
          nvidia.com/gpu: '1'
          ephemeral-storage: 20Gi
        limits:
          cpu: '4'
          memory: 16Gi
          nvidia.com/gpu: '1'
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
  - name: report
    inputs:
      parameters:
      - name: blocks
      - name: evaluate
      - name: decode
      - name: baselines
      - name: labels_lexical
      - name: labels_semantic
      - name: asr
    outputs:
      parameters:
      - name: uri
        valueFrom:
          path: /scratch/uri
    retryStrategy:
      limit: '10'
      retryPolicy: Always
      expression: lastRetry.exitCode != "1" && lastRetry.exitCode != "2"
      backoff:
        duration: 30s
    podSpecPatch: '{"terminationGracePeriodSeconds": 120}'
    volumes:
    - name: shared-memory
      emptyDir:
        medium: Memory
        sizeLimit: 256Mi
    - name: scratch
      emptyDir: {}
    container:
      image: localhost/rbass/pipeline:latest
      command:
      - rbass
      args:
      - stage
      - report
      - --params
      - '{{workflow.parameters.params}}'
      - --store
      - '{{workflow.parameters.store}}'
      - --run
      - '{{workflow.uid}}'
      - --step
      - report
      - --shard
      - 1/1
      - --processes
      - '1'
      - --gpus
      - '0'
      - --models
      - '{}'
      - --input
      - blocks={{inputs.parameters.blocks}}
      - --input
      - evaluate={{inputs.parameters.evaluate}}
      - --input
      - decode={{inputs.parameters.decode}}
      - --input
      - baselines={{inputs.parameters.baselines}}
      - --input
      - labels_lexical={{inputs.parameters.labels_lexical}}
      - --input
      - labels_semantic={{inputs.parameters.labels_semantic}}
      - --input
      - asr={{inputs.parameters.asr}}
      - --uri-file
      - /scratch/uri
      env:
      - name: OMP_NUM_THREADS
        value: '2'
      envFrom:
      - configMapRef:
          name: rbass
      - secretRef:
          name: rbass-s3
          optional: true
      resources:
        requests:
          cpu: '2'
          memory: 4Gi
          ephemeral-storage: 5Gi
        limits:
          cpu: '2'
          memory: 4Gi
      volumeMounts:
      - name: shared-memory
        mountPath: /dev/shm
      - name: scratch
        mountPath: /scratch
      terminationMessagePolicy: FallbackToLogsOnError
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop:
          - ALL
