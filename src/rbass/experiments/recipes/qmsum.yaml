# Answers to questions about long meetings, from the blocks that a scout keeps. Sized for QMSum.
seed: 0
precision: auto
part_size: 64

corpus:
  path: corpus

blocks:
  seconds: 40
  words: 112 # about 40 s, for transcripts without times
  speakers: true

queries:
  general: Summarize the whole meeting.

labels:
  train_recordings: null
  lexical:
    drop_share: 0.86
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    drop_share: 0.86
  span:
    threshold: 0.5

scout:
  labels: [span]
  steps: 2400
  batch_size: 8
  learning_rate: 4.0e-3
  weight_decay: 0.05
  validate_every: 600
  width: 24
  layers: 5
  dropout: 0.1

pretrained:
  name: facebook/bart-large-cnn
  dropout: 0.0

bass:
  scout: span
  drop_pct: 88
  steps: 300 # about one pass; three overfit
  batch_size: 4
  learning_rate: 5.0e-5
  validate_every: 100
  validation_size: 48
  memory_size: 16384
  freeze_encoder: true
  last_block_share: 1.0
  label_smoothing: 0.1

select:
  drop_pct: 88 # with a margin, as other meetings' lengths move it by a point or two
  validation_size: 24

search:
  beam: 1 # as good as 4 on validation
  length_bonus: 0.0
  min_tokens: 85
  max_tokens: 160
  no_repeat_ngram: 3

decode:
  split: test
  batch_size: 16
  systems: [selected]

evaluate:
  stem: true
  bert_model: roberta-large

tracking:
  experiment: rbass-qmsum
