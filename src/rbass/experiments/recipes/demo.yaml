# A small conformer on synthetic speech. It shows the machinery, and is no evidence about real speech.
seed: 0
precision: auto
part_size: 256

corpus:
  path: null # null: generate the demo corpus, with this many recordings
  train: 2000
  val: 200
  test: 200

blocks:
  seconds: 3

features:
  mel_bins: 40

conformer:
  width: 96
  encoder_layers: 3
  encoder_heads: 4
  decoder_layers: 2
  decoder_heads: 4
  feed_forward: 256
  kernel: 15
  dropout: 0.0
  spec_augment: false
  vocabulary: 600

asr:
  steps: 2000
  batch_size: 16
  learning_rate: 3.0e-3
  validate_every: 500

bass:
  steps: 2500
  batch_size: 16
  learning_rate: 3.0e-3
  validate_every: 500
  freeze_encoder: true
  label_smoothing: 0.0
  last_block_share: 0.7

labels:
  train_recordings: 600
  lexical:
    threshold: 0.0
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    threshold: 0.4

# To fine-tune BASS further with irrelevant blocks dropped, add this and run `rbass render`:
# adapt: {steps: 300, learning_rate: 5.0e-4}

gate:
  steps: 500
  batch_size: 32
  learning_rate: 3.0e-3
  validate_every: 100
  width: 64

scout:
  steps: 400
  batch_size: 8
  learning_rate: 5.0e-3
  validate_every: 100
  width: 32

select:
  rouge_l_budget: 0.5 # or `drop_pct: 80`

search:
  beam: 4
  max_tokens: 60

decode:
  split: test
  batch_size: 256
  thresholds: [0.1, 0.3, 0.5, 0.7, 0.9]

evaluate:
  bert_model: roberta-large

tracking:
  experiment: rbass-demo
