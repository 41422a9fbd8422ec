# What recognition and punctuation errors cost a summary. docs/study.md explains each setting.
seed: 0
precision: auto
language: en

corpus:
  path: corpus
  train_share: 0.0

documents:
  limit: null
  sentences: 90

recognition:
  model: openai/whisper-small
  voice: null

text:
  extra: []
  extra_words: null
  validation_words: 6000

punctuator:
  encoder: null
  start_from: null
  layers: 16
  frozen_layers: 4
  word_noise: 0.08
  steps: 700
  batch_size: 8
  learning_rate: 5.0e-5
  validate_every: 175

punctuation:
  bundle: null
  pause_weight: 1.0

similarity:
  vectors: null
  encoder: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2

summaries:
  textrank:
    sentences: 11
    ratio: null
  bundles: {}

rouge:
  stem: false
  references: human
  resamples: 2000

tracking:
  experiment: rbass-study
