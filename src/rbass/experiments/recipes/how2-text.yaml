# BART on block transcripts, sized for two cores.
seed: 0
precision: auto
part_size: 256

corpus:
  path: corpus
  val: 200 # at most this many recordings, evenly spaced; null for all
  test: 500

blocks:
  seconds: 10
  words: 28 # about 10 s of How2, for transcripts without times

pretrained:
  name: facebook/bart-base
  dropout: 0.0 # the run sees no recording twice

bass:
  steps: 1120
  batch_size: 16
  learning_rate: 1.5e-4
  validate_every: 140
  validation_size: 96
  freeze_encoder: true
  last_block_share: 0.25
  label_smoothing: 0.0

labels:
  train_recordings: 6144
  lexical:
    threshold: 0.0
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    threshold: 0.4

# To fine-tune BASS further with irrelevant blocks dropped, add this and run `rbass render`:
# adapt: {steps: 75, learning_rate: 3.0e-5, validate_every: 25}

gate:
  train_recordings: 768 # each needs several draft summaries
  steps: 600
  batch_size: 32
  learning_rate: 1.0e-3
  validate_every: 100
  validation_size: 100
  width: 128
  draft_tokens: 32

scout:
  steps: 1200
  batch_size: 16
  learning_rate: 2.0e-3
  validate_every: 200
  width: 64
  layers: 1
  dropout: 0.1
  opening_bonus: 3.0 # How2 opens with the speaker and the topic

select:
  rouge_l_budget: 0.5 # or `drop_pct: 80`

search:
  beam: 4
  length_bonus: 0.0
  max_tokens: 80
  no_repeat_ngram: 3

decode:
  split: test
  batch_size: 64
  thresholds: [0.3, 0.5, 0.7]

evaluate:
  bert_model: roberta-large

tracking:
  experiment: rbass-how2-text
