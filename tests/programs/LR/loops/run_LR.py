# logistic regression with plain lists
import math
import os
import random
import sys


def read_csv(path):
    X, y = [], []
    with open(path) as f:
        for line in f:
            if line.strip():
                numbers = [float(cell) for cell in line.split(",")]
                X.append([*numbers[:-1], 1.0])
                y.append(1 if numbers[-1] > 0 else 0)
    return X, y


def prob(w, x):
    z = 0.0
    for j in range(len(w)):
        z += w[j] * x[j]
    return 1 / (1 + math.exp(-max(-30, min(30, z))))


def train(X, y, alpha):
    w = [0.0] * len(X[0])
    order = list(range(len(X)))
    old_cost = math.inf
    for _ in range(300):
        random.shuffle(order)
        for i in order:
            error = prob(w, X[i]) - y[i]
            for j in range(len(w)):
                w[j] -= alpha * error * X[i][j]
        cost = 0
        for i in range(len(X)):
            p = prob(w, X[i])
            cost -= y[i] * math.log(p) + (1 - y[i]) * math.log(1 - p)
        if abs(old_cost - cost) < 0.01:
            break
        old_cost = cost
    return w


def predict(w, x):
    return 1 if prob(w, x) >= 0.5 else 0


try:
    _, name, alpha = sys.argv
    assert float(alpha) > 0
    X_train, y_train = read_csv("input/" + name + "_train.csv")
    X_test, y_test = read_csv("input/" + name + "_test.csv")
except (ValueError, AssertionError, OSError):
    sys.exit("usage: python3 run_LR.py dataset alpha")
weights = train(X_train, y_train, float(alpha))
table = [[0, 0], [0, 0]]
os.makedirs("outputLR", exist_ok=True)
with open("outputLR/" + name + ".labels", "w") as out:
    for i in range(len(X_test)):
        guess = predict(weights, X_test[i])
        table[y_test[i]][guess] += 1
        out.write(str(guess) + "\n")
print("accuracy", (table[0][0] + table[1][1]) / len(X_test))
print(table[0], table[1], sep="\n")
