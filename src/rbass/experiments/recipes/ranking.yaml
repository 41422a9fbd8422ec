# The weights by which `rbass summarize` ranks passages, from English transcripts with summaries.
seed: 0
precision: auto

corpus:
  path: corpus
  extra: [] # further corpora
  train: 3000 # the most from each

ranking:
  common_words: 300
  filler_words: 600

compare:
  split: test

tracking:
  experiment: rbass-ranking
