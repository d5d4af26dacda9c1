import numpy as np
from scipy.io import loadmat


def estimate(X, Y):
    classes = np.unique(Y)
    member = (Y.reshape(-1, 1) == classes).astype(float)
    sizes = member.sum(axis=0)
    prior = sizes / sizes.sum()
    mu = (1 + X.T @ member) / (2 + sizes)
    return classes, prior, mu


def naive_bayes(X, Y, test):
    classes, prior, mu = estimate(X, Y)
    bias = np.log(prior) + np.log(1 - mu).sum(axis=0)
    scores = test @ np.log(mu / (1 - mu)) + bias
    return classes[scores.argmax(axis=1)]


if __name__ == "__main__":
    news = loadmat("news.mat")
    for rows, truth in [("data", "labels"), ("testdata", "testlabels")]:
        preds = naive_bayes(news["data"], news["labels"], news[rows])
        print(rows, "error:", np.mean(preds != news[truth].ravel()))
