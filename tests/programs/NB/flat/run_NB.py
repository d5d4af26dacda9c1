# naive bayes lab. the classes are 0, 1, 2, ... so they double as list indices
import math
import os
import sys


def read(filename):
    if not os.path.exists(filename):
        sys.exit("cannot find " + filename + "\nusage: python3 run_NB.py dataset")
    with open(filename) as f:
        header, body = f.read().split("@data")
    sizes = [line.count(",") + 1 for line in header.split("\n") if "{" in line]
    return sizes, [line.split(",") for line in body.split()]


def train(X, y):
    for i in range(len(X)):
        by_class[y[i]].append(X[i])


def predict(x):
    scores = []
    for rows in by_class:
        s = math.log((len(rows) + 1) / (len(train_rows) + K))
        for j in range(len(x)):
            matches = len([r for r in rows if r[j] == x[j]])
            s = s + math.log((matches + 1) / (len(rows) + sizes[j]))
        scores.append(s)
    return scores.index(max(scores))


if len(sys.argv) != 2:
    sys.exit("usage: python3 run_NB.py dataset")
sizes, train_rows = read("input/" + sys.argv[1] + "_train.arff")
test_rows = read("input/" + sys.argv[1] + "_test.arff")[1]
K = sizes[-1]
by_class = [[] for _ in range(K)]
train([r[:-1] for r in train_rows], [int(r[-1]) for r in train_rows])
print("DEBUG class sizes", [len(rows) for rows in by_class])

matrix = [[0] * K for _ in range(K)]
if not os.path.isdir("outputNB"):
    os.mkdir("outputNB")
with open("outputNB/" + sys.argv[1] + ".labels", "w") as out:
    for row in test_rows:
        guess = predict(row[:-1])
        matrix[int(row[-1])][guess] += 1
        print(guess, file=out)
print("accuracy", sum(matrix[k][k] for k in range(K)) / len(test_rows))
for k in range(K):
    print(k, matrix[k])
