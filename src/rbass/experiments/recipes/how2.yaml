# The paper's conformer, for a GPU and a corpus of How2's size (73,000 recordings, 2,000 hours).
# The numbers of steps are a starting point: this recipe has not been trained to the end.
# docs/performance.md works out its memory and cost.
seed: 0
precision: auto
part_size: 256

corpus:
  path: corpus

blocks:
  seconds: 10

features:
  mel_bins: 40 # for recordings given as audio; given features keep their own width
  pitch: true

conformer:
  width: 512
  encoder_layers: 12
  encoder_heads: 8
  decoder_layers: 6
  decoder_heads: 4
  feed_forward: 2048
  kernel: 31
  dropout: 0.2
  spec_augment: true
  vocabulary: 1000

asr:
  steps: 200000
  batch_size: 64
  learning_rate: 1.0e-3
  validate_every: 5000
  validation_size: 2000
  ctc_weight: 0.3

bass:
  steps: 40000
  batch_size: 20
  learning_rate: 8.0e-4
  validate_every: 2000
  validation_size: 500
  schedule: every_block

labels:
  train_recordings: 10000
  lexical:
    threshold: 0.0
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    threshold: 0.4

# To fine-tune BASS further with irrelevant blocks dropped, add this and run `rbass render`:
# adapt: {steps: 5000, batch_size: 20, learning_rate: 1.0e-4, validate_every: 500}

gate:
  steps: 10000
  batch_size: 64
  learning_rate: 5.0e-4
  validate_every: 500
  validation_size: 500
  width: 512
  dropout: 0.1
  draft_tokens: 200

scout:
  steps: 20000
  batch_size: 32
  learning_rate: 1.0e-3
  validate_every: 1000
  validation_size: 500
  width: 256
  layers: 4
  opening_bonus: 3.0 # How2 opens with the speaker and the topic

select:
  rouge_l_budget: 0.5 # or `drop_pct: 80`

search:
  beam: 4
  length_bonus: 0.1
  max_tokens: 200

decode:
  split: test
  batch_size: 32
  thresholds: [0.1, 0.3, 0.5, 0.7, 0.9]

evaluate:
  bert_model: roberta-large

tracking:
  experiment: rbass-how2
