import numpy as np


def train(docs, groups):
    docs = docs.tocsr()
    model = {}
    for group in sorted(set(groups)):
        rows = [i for i in range(len(groups)) if groups[i] == group]
        seen = np.zeros(docs.shape[1])
        for i in rows:
            seen += docs[i].toarray()[0]
        mu = (seen + 1) / (len(rows) + 2)
        model[group] = (np.log(len(rows) / len(groups)), np.log(mu), np.log(1 - mu))
    return model


def guess(model, x):
    best, best_score = None, -np.inf
    for group, (log_prior, log_in, log_out) in model.items():
        score = log_prior + np.dot(x, log_in) + np.dot(1 - x, log_out)
        if score >= best_score:  # the later group wins a tie
            best, best_score = group, score
    return best


def train_and_test(docs, groups, new_docs):
    model = train(docs, np.ravel(groups).tolist())
    print("trained on", len(model), "groups")
    new_docs = new_docs.tocsr()
    answers = []
    for i in range(new_docs.shape[0]):
        answers.append(guess(model, new_docs[i].toarray()[0]))
    return answers
