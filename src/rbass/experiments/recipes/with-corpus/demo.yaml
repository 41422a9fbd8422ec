# A small conformer, trained from nothing: a quick trial of the machinery on real recordings.
seed: 0
precision: auto
part_size: 64

corpus:
  path: corpus

blocks:
  seconds: 10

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

# No threshold suits every corpus, so each kind of label drops a share of the blocks.
labels:
  train_recordings: 600
  lexical:
    drop_share: 0.5
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    drop_share: 0.6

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
  drop_pct: 50 # with a few hundred validation recordings, `rouge_l_budget: 0.5` finds a rate

search:
  beam: 4
  length_bonus: 0.0
  max_tokens: 1000 # so small a vocabulary takes about three tokens for a word

decode:
  split: test
  batch_size: 64
  thresholds: [0.3, 0.5, 0.7]

evaluate:
  bert_model: roberta-large

tracking:
  experiment: rbass-demo
