# BART with retrieval on block transcripts, sized for one GPU and all of How2.
seed: 0
precision: auto
part_size: 256

corpus:
  path: corpus

blocks:
  seconds: 10
  words: 28 # about 10 s of How2, for transcripts without times

pretrained:
  name: facebook/bart-base
  dropout: 0.0

bass:
  steps: 1500
  batch_size: 64
  learning_rate: 3.0e-4
  validate_every: 500
  validation_size: 512
  freeze_encoder: true
  last_block_share: 0.4
  label_smoothing: 0.0

retrieval:
  steps: 800
  batch_size: 64
  learning_rate: 2.0e-4
  validate_every: 200
  validation_size: 512
  last_block_share: 0.5
  label_smoothing: 0.0
  shown: 6

labels:
  train_recordings: 16384
  lexical:
    threshold: 0.0
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    threshold: 0.4

gate:
  train_recordings: 4096 # each needs several draft summaries
  steps: 1500
  batch_size: 64
  learning_rate: 1.0e-3
  validate_every: 250
  validation_size: 256
  width: 128
  draft_tokens: 32

scout:
  steps: 1200
  batch_size: 32
  learning_rate: 2.0e-3
  validate_every: 200
  width: 64
  layers: 1
  dropout: 0.1
  opening_bonus: 3.0 # How2 opens with the speaker and the topic

select:
  rouge_l_budget: 0.3 # the aim is 0.5 on other data, and the estimate is good to about 0.2

search:
  beam: 4
  length_bonus: 0.0
  max_tokens: 80
  no_repeat_ngram: 3
  own_vote: 0.3

decode:
  split: test
  batch_size: 256
  thresholds: [0.5, 0.7, 0.9]

evaluate:
  bert_model: roberta-large

tracking:
  experiment: rbass-how2-text
