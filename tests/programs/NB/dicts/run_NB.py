import os
import sys

from NaiveBayes import NaiveBayes


def readARFF(path):
    values, rows = [], []
    with open(path) as f:
        for line in f:
            line = line.strip()
            if line.lower().startswith("@attribute"):
                inside = line[line.index("{") + 1 : line.index("}")]
                values.append([v.strip() for v in inside.split(",")])
            elif line and line[0] not in "@%":
                rows.append([v.strip() for v in line.split(",")])
    return values, [r[:-1] for r in rows], [r[-1] for r in rows]


def main():
    paths = [f"input/{sys.argv[-1]}_{part}.arff" for part in ("train", "test")]
    if len(sys.argv) != 2 or not all(map(os.path.exists, paths)):
        sys.exit("Usage: python3 run_NB.py dataset")
    values, X, y = readARFF(paths[0])
    _, X_test, y_test = readARFF(paths[1])
    model = NaiveBayes(values[:-1], values[-1])
    model.train(X, y)
    guesses = [model.predict(x) for x in X_test]
    pairs = list(zip(y_test, guesses, strict=True))
    print("Accuracy:", sum(a == b for a, b in pairs) / len(pairs))
    for a in values[-1]:
        print(a, "|", *[pairs.count((a, b)) for b in values[-1]])
    os.makedirs("outputNB", exist_ok=True)
    with open(f"outputNB/{sys.argv[1]}.labels", "w") as f:
        f.writelines(g + "\n" for g in guesses)


if __name__ == "__main__":
    main()
