"""Real GRPO steps with our reward, on a CPU: a tiny, untrained model learns which theme to choose.

A folder stands for each rollout's machine. With real machines, `act` would give an ssh:// address.

    pip install trl && python examples/training/grpo.py
"""

import json
import shutil
import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean

from datasets import Dataset
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast, set_seed
from trl import GRPOConfig, GRPOTrainer

from ira_dsl.training.adapters.trl import Reward

HERE = Path(__file__).parent
WORDS = ["<end>", "theme?", "Light", "Dark", "Solarized", "Monokai"]


def act(scratch: Path, row: dict) -> dict:
    """Do on a copy of the initial state what the model said."""
    machine = shutil.copytree(row["before"], Path(tempfile.mkdtemp(dir=scratch), "machine"))
    settings = machine / "home/user/.config/Code/User/settings.json"
    chosen = {"workbench.colorTheme": row["completion"].strip()}
    settings.write_text(json.dumps(json.loads(settings.read_text()) | chosen))
    return {"target": machine}


def tiny_policy() -> tuple[LlamaForCausalLM, PreTrainedTokenizerFast]:
    words = Tokenizer(models.WordLevel({word: at for at, word in enumerate(WORDS)}, unk_token="<end>"))
    words.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>", pad_token="<end>")
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    return LlamaForCausalLM(LlamaConfig(vocab_size=len(WORDS), eos_token_id=0, **sizes)), tokenizer


def train(scratch: Path, steps: int = 20) -> list[float]:
    """Return each step's mean reward."""
    set_seed(0)
    model, tokenizer = tiny_policy()
    task = {"prompt": "theme?", "rules": str(HERE / "task.ira"), "before": str(HERE / "before")}
    config = GRPOConfig(
        str(scratch),
        max_steps=steps,
        num_generations=16,
        per_device_train_batch_size=16,
        max_completion_length=1,
        learning_rate=0.03,
        logging_steps=1,
        save_strategy="no",
        report_to="none",
        use_cpu=True,
        bf16=False,
    )
    with Reward(partial(act, scratch), traces=False) as reward:
        trainer = GRPOTrainer(
            model, reward, config, Dataset.from_list([task] * steps), processing_class=tokenizer
        )
        trainer.train()
    return [entry["rewards/ira/mean"] for entry in trainer.state.log_history if "reward" in entry]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rewards = train(Path(folder))
    print(f"mean reward: {fmean(rewards[:3]):.2f} in the first steps, {fmean(rewards[-3:]):.2f} in the last")
