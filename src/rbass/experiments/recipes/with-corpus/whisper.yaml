# Whisper as the backbone, so no recogniser is trained. A starting point for real recordings.
seed: 0
precision: auto
part_size: 64

corpus:
  path: corpus

blocks:
  seconds: 10 # at most 27

features:
  kind: whisper
  mel_bins: 80 # 128 for large-v3

pretrained:
  name: openai/whisper-tiny
  dropout: 0.0

bass:
  steps: 2000
  batch_size: 8
  learning_rate: 1.0e-4
  validate_every: 200
  validation_size: 64
  freeze_encoder: true
  label_smoothing: 0.0
  last_block_share: 0.7
  # Whisper gives 50 positions a second, so the memory is pooled past 82 seconds of kept blocks.
  memory_size: 4096

# No threshold suits every corpus, so each kind of label drops a share of the blocks.
labels:
  train_recordings: 600
  lexical:
    drop_share: 0.5
  semantic:
    model: sentence-transformers/all-MiniLM-L6-v2
    drop_share: 0.6

gate:
  steps: 300
  batch_size: 32
  learning_rate: 3.0e-3
  validate_every: 100
  validation_size: 32
  train_recordings: 150
  width: 64
  draft_tokens: 48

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
  max_tokens: 446 # the most that Whisper writes
  no_repeat_ngram: 4

decode:
  split: test
  batch_size: 16
  thresholds: [0.5]

evaluate:
  bert_model: roberta-large

tracking:
  experiment: rbass-whisper
