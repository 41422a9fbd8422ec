# BART on the transcripts of long meetings, sized for QMSum and an hour of one core.
seed: 0
precision: auto
part_size: 64

corpus:
  path: corpus

blocks:
  seconds: 40
  words: 112 # about 40 s, for transcripts without times

pretrained:
  name: facebook/bart-base
  dropout: 0.0

bass:
  steps: 120
  batch_size: 4
  learning_rate: 1.5e-4
  validate_every: 40
  validation_size: 12
  memory_size: 2048
  freeze_encoder: true
  label_smoothing: 0.0

# Blocks this long nearly all share a word with the summary, so shares stand in for thresholds.
labels:
  train_recordings: null
  lexical:
    drop_share: 0.64
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    drop_share: 0.64

gate:
  train_recordings: 24 # each needs dozens of draft summaries
  steps: 150
  batch_size: 32
  learning_rate: 1.0e-3
  validate_every: 50
  validation_size: 6
  width: 128
  draft_tokens: 16

scout:
  steps: 120
  batch_size: 4
  learning_rate: 3.0e-3
  validate_every: 30
  validation_size: 20
  width: 64
  layers: 1
  dropout: 0.1

select:
  drop_pct: 86 # the paper's; a few dozen meetings cannot measure a budget

search:
  beam: 4
  length_bonus: 0.0
  max_tokens: 128
  no_repeat_ngram: 3

decode:
  split: test
  batch_size: 64
  thresholds: [0.5]

evaluate:
  bert_model: roberta-large

tracking:
  experiment: rbass-meetings
