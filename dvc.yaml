# Written by `rbass render` from params.yaml. Do not edit.
stages:
  corpus:
    cmd: rbass stage corpus
    params:
    - corpus
    - seed
    outs:
    - work/corpus:
        persist: true
  features:
    cmd: rbass stage features
    deps:
    - work/corpus
    params:
    - features
    - part_size
    outs:
    - work/features
  asr:
    cmd: rbass stage asr
    deps:
    - work/corpus
    - work/features
    params:
    - blocks
    - conformer
    - asr
    - seed
    - precision
    outs:
    - work/asr
  blocks:
    cmd: rbass stage blocks
    deps:
    - work/corpus
    - work/features
    params:
    - blocks
    outs:
    - work/blocks
  labels_lexical:
    cmd: rbass stage labels_lexical
    deps:
    - work/blocks
    params:
    - labels.lexical
    - labels.train_recordings
    - part_size
    outs:
    - work/labels_lexical
  labels_semantic:
    cmd: rbass stage labels_semantic
    deps:
    - work/blocks
    params:
    - labels.semantic
    - labels.train_recordings
    - part_size
    - precision
    outs:
    - work/labels_semantic
  bass:
    cmd: rbass stage bass
    deps:
    - work/blocks
    - work/features
    - work/asr
    params:
    - bass
    - seed
    - precision
    - search
    outs:
    - work/bass
  gate_lexical:
    cmd: rbass stage gate_lexical
    deps:
    - work/blocks
    - work/features
    - work/labels_lexical
    - work/bass
    params:
    - gate
    - seed
    - precision
    - search
    outs:
    - work/gate_lexical
  scout_lexical:
    cmd: rbass stage scout_lexical
    deps:
    - work/blocks
    - work/features
    - work/labels_lexical
    - work/bass
    params:
    - scout
    - seed
    - search
    - precision
    outs:
    - work/scout_lexical
  gate_semantic:
    cmd: rbass stage gate_semantic
    deps:
    - work/blocks
    - work/features
    - work/labels_semantic
    - work/bass
    params:
    - gate
    - seed
    - precision
    - search
    outs:
    - work/gate_semantic
  scout_semantic:
    cmd: rbass stage scout_semantic
    deps:
    - work/blocks
    - work/features
    - work/labels_semantic
    - work/bass
    params:
    - scout
    - seed
    - search
    - precision
    outs:
    - work/scout_semantic
  calibrate:
    cmd: rbass stage calibrate
    deps:
    - work/blocks
    - work/features
    - work/scout_lexical
    - work/bass
    - work/scout_semantic
    params:
    - select
    - search
    - part_size
    - precision
    outs:
    - work/calibrate
  baselines:
    cmd: rbass stage baselines
    deps:
    - work/blocks
    params:
    - decode.split
    outs:
    - work/baselines
  decode:
    cmd: rbass stage decode
    deps:
    - work/blocks
    - work/features
    - work/labels_lexical
    - work/labels_semantic
    - work/bass
    - work/gate_lexical
    - work/scout_lexical
    - work/gate_semantic
    - work/scout_semantic
    - work/calibrate
    params:
    - decode
    - search
    - part_size
    - seed
    - precision
    outs:
    - work/decode
  evaluate:
    cmd: rbass stage evaluate
    deps:
    - work/blocks
    - work/decode
    - work/baselines
    params:
    - evaluate
    - decode.split
    - seed
    - precision
    outs:
    - work/evaluate
  report:
    cmd: rbass stage report
    deps:
    - work/blocks
    - work/evaluate
    - work/decode
    - work/baselines
    - work/labels_lexical
    - work/labels_semantic
    - work/asr
    params:
    - decode.split
    outs:
    - results/systems.csv
    - results/labels.json
    - results/metrics.json
    - results/tradeoff.png
    - results/relevance.png
    - results/report.html
metrics:
- results/metrics.json
plots:
- results/systems.csv:
    template: scatter
    x: dropped_pct
    y: rouge_l
- results/tradeoff.png
- results/relevance.png
