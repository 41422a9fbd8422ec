# BART on block transcripts, aided by the nearest training summaries: two hours on two cores.
seed: 0
precision: auto
part_size: 256

corpus:
  path: corpus
  val: 840 # at most this many recordings, evenly spaced; null for all
  test: null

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

retrieval:
  steps: 400
  batch_size: 16
  learning_rate: 1.0e-4
  validate_every: 100
  validation_size: 96
  label_smoothing: 0.0
  shown: 4

# For the report alone. To compare gates and scouts too, copy their sections from how2-text.
labels:
  train_recordings: 256
  lexical:
    threshold: 0.0
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    threshold: 0.4

select:
  drop_pct: 40 # suits How2; elsewhere `rouge_l_budget: 0.5` finds a rate, in four times as long

search:
  beam: 4
  length_bonus: 0.0
  max_tokens: 80
  no_repeat_ngram: 3
  own_vote: 0.1

decode:
  split: test
  batch_size: 64
  systems: [selected]

evaluate:
  bert_model: null

tracking:
  experiment: rbass-how2-retrieval
