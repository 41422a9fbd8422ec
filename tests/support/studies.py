"""A miniature encoder, and text whose marks it can learn in seconds."""

from random import Random

import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

WORDS = ["alma", "körte", "ház", "kert", "folyó", "város", "kutya", "macska", "asztal", "ablak"]
ENDINGS = ["pedig,", "van.", "volt.", "ugye?", "hurrá!"]
TRAINING = {
    "steps": 120,
    "validate_every": 60,
    "learning_rate": 0.01,
    "frozen_layers": 0,
    "word_noise": 0.0,
}


def learnable_text(clauses, seed=0):
    random = Random(seed)
    parts = [[*random.choices(WORDS, k=3), random.choice(ENDINGS)] for _ in range(clauses)]
    return " ".join(word for part in parts for word in part) + " van."


def tiny_encoder(folder, words=WORDS):
    torch.manual_seed(0)
    special = {
        "pad_token": "[PAD]",
        "cls_token": "[CLS]",
        "sep_token": "[SEP]",
        "unk_token": "[UNK]",
    }
    tokens = [*special.values(), *words, *(ending[:-1] for ending in ENDINGS)]
    core = Tokenizer(models.WordLevel({token: n for n, token in enumerate(tokens)}, "[UNK]"))
    core.pre_tokenizer = pre_tokenizers.Whitespace()
    core.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    transformers.PreTrainedTokenizerFast(tokenizer_object=core, **special).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=16,
    )
    model = transformers.BertModel(config)
    # Embeddings stay frozen, and random positions would drown the words.
    model.embeddings.position_embeddings.weight.data.zero_()
    model.save_pretrained(folder)
    return str(folder)
