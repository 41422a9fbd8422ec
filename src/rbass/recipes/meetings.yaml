# BART on the transcripts of long meetings, sized for one GPU and QMSum's 160 or so.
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
  dropout: 0.1

bass:
  steps: 300
  batch_size: 8
  learning_rate: 1.0e-4
  validate_every: 50
  freeze_encoder: true
  label_smoothing: 0.1

# Blocks this long nearly all share a word with the summary, so shares stand in for thresholds.
labels:
  train_recordings: null
  lexical:
    drop_share: 0.64
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    drop_share: 0.64
  gain:
    drop_share: 0.64

gate:
  steps: 400
  batch_size: 64
  learning_rate: 1.0e-3
  validate_every: 50
  validation_size: 16
  width: 128
  draft_tokens: 16

scout:
  steps: 150
  batch_size: 8
  learning_rate: 2.0e-3
  validate_every: 25
  width: 64
  layers: 1
  dropout: 0.1

select:
  rouge_l_budget: 0.5

search:
  beam: 4
  length_bonus: 0.5
  max_tokens: 160
  no_repeat_ngram: 3

decode:
  split: test
  batch_size: 64
  thresholds: [0.5, 0.7]

evaluate:
  bert_model: roberta-large

tracking:
  experiment: rbass-meetings
