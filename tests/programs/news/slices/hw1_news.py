# Groups are numbered from 1, so in part (c) I call religion 1 and politics 2.
import numpy as np
from scipy.io import loadmat

RELIGION = [1, 16, 20]
POLITICS = [17, 18, 19]


def get_params(data, labels):
    labels = labels.flatten().astype(int)
    order = np.argsort(labels)
    data = data.tocsr()[order]
    sizes = np.bincount(labels)[1:]
    mu = np.zeros((len(sizes), data.shape[1]))
    start = 0
    for c, size in enumerate(sizes):
        block = data[start : start + size]
        mu[c] = (block.sum(axis=0) + 1) / (size + 2)
        start += size
    return sizes / len(labels), mu


def nb_classify(data, labels, testdata):
    pi, mu = get_params(data, labels)
    with np.errstate(divide="ignore"):  # a group with no messages can never win
        log_pi = np.log(pi)
    present = testdata.dot(np.log(mu).T)
    absent = np.log(1 - mu).sum(axis=1) - testdata.dot(np.log(1 - mu).T)
    winners = np.argmax(log_pi + present + absent, axis=1) + 1
    return winners.reshape(-1, 1)


def two_topics(data, labels):
    keep = np.flatnonzero(np.isin(labels, RELIGION + POLITICS))
    return data[keep], np.where(np.isin(labels[keep], RELIGION), 1, 2)


news = loadmat("news.mat")
found = nb_classify(news["data"], news["labels"], news["testdata"])
print("20 groups:", np.mean(found != news["testlabels"]))
X, y = two_topics(news["data"], news["labels"])
T, t = two_topics(news["testdata"], news["testlabels"])
print("2 topics:", np.mean(nb_classify(X, y, T) != t))
