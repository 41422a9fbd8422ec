# Whisper as the backbone, so no recogniser is trained. These settings learn the demo corpus on a
# CPU. `rbass init --corpus` writes others, for real recordings.
seed: 0
precision: auto
part_size: 256

corpus:
  path: # null: generate the demo corpus, with this many recordings
  train: 2000
  val: 200
  test: 200

blocks:
  seconds: 3

features:
  kind: whisper
  mel_bins: 80 # 128 for large-v3

pretrained:
  name: openai/whisper-tiny
  dropout: 0.0

bass:
  steps: 800
  batch_size: 8
  learning_rate: 3.0e-4
  validate_every: 200
  validation_size: 64
  freeze_encoder: true
  label_smoothing: 0.0
  last_block_share: 0.7
  # Whisper gives 50 positions a second, so the memory is pooled past 82 seconds of kept blocks.
  memory_size: 4096

labels:
  train_recordings: 600
  lexical:
    threshold: 0.0
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    threshold: 0.4

gate:
  steps: 300
  batch_size: 32
  learning_rate: 3.0e-3
  validate_every: 100
  validation_size: 32
  train_recordings: 150
  width: 64
  draft_tokens: 24

scout:
  steps: 400
  batch_size: 8
  learning_rate: 5.0e-3
  validate_every: 100
  width: 32

# To choose a scout and its threshold on validation, add this and run `rbass render`:
# select: {rouge_l_budget: 0.5}

search:
  beam: 4
  max_tokens: 60

decode:
  split: test
  batch_size: 32
  thresholds: [0.5]

evaluate:
  bert_model: roberta-large

tracking:
  experiment: rbass-whisper
