import math
import random
import sys
from dataclasses import dataclass, field
from operator import mul

from helpers import finish, read_examples


def softplus(t):
    return max(t, 0) + math.log1p(math.exp(-abs(t)))


@dataclass
class Learner:
    step: float
    bias: float = 0.0
    weights: list = field(default_factory=list)

    def activation(self, x):
        return self.bias + sum(map(mul, self.weights, x))

    def train(self, rows, signs):
        examples = list(zip(rows, signs, strict=True))
        self.weights = [0.0 for _ in rows[0]]
        history = [math.inf]
        while len(history) <= 400:
            for x, s in random.sample(examples, len(examples)):
                pull = self.step * s * math.exp(-softplus(s * self.activation(x)))
                self.weights = [w + pull * v for w, v in zip(self.weights, x, strict=True)]
                self.bias += pull
            history.append(sum(softplus(-s * self.activation(x)) for x, s in examples))
            if abs(history[-1] - history[-2]) <= 1e-6:
                return

    def predict(self, x):
        return int(self.activation(x) > 0)


def main(argv):
    try:
        dataset, step = argv
        if float(step) <= 0:
            raise ValueError("alpha must be positive")
        training = read_examples(f"input/{dataset}_train.csv")
        rows, signs = read_examples(f"input/{dataset}_test.csv")
    except (ValueError, OSError) as why:
        sys.exit(f"Error, {why}\nUsage: python3 run_LR.py dataset alpha")
    learner = Learner(float(step))
    learner.train(*training)
    finish(dataset, signs, [learner.predict(x) for x in rows])


main(sys.argv[1:])
