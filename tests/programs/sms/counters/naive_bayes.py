import math
from collections import Counter


def tokenize(message):
    return message.lower().split()


def calculate_prior_probabilities(labels):
    return {label: count / len(labels) for label, count in Counter(labels).items()}


def calculate_likelihood(messages, labels, alpha=1.0):
    counts = {label: Counter() for label in labels}
    for message, label in zip(messages, labels, strict=True):
        counts[label].update(tokenize(message))
    vocabulary = set().union(*counts.values())
    likelihoods = {}
    for label, seen in counts.items():
        total = sum(seen.values()) + alpha * len(vocabulary)
        likelihoods[label] = {word: (seen[word] + alpha) / total for word in vocabulary}
    return likelihoods


def predict(message, priors, likelihoods):
    scores = {}
    for label, prior in priors.items():
        scores[label] = math.log(prior)
        for word in tokenize(message):
            if word in likelihoods[label]:
                scores[label] += math.log(likelihoods[label][word])
    return max(scores, key=scores.get)


def compute_confusion_matrix(true_labels, predicted_labels):
    pairs = Counter(zip(true_labels, predicted_labels, strict=True))
    return {
        "TP": pairs["spam", "spam"],
        "FN": pairs["spam", "ham"],
        "FP": pairs["ham", "spam"],
        "TN": pairs["ham", "ham"],
    }


def main():
    with open("SMSSpamCollection.tsv", encoding="utf-8") as file:
        labels, messages = zip(*(line.split("\t", 1) for line in file), strict=True)
    cut = len(labels) * 4 // 5
    priors = calculate_prior_probabilities(labels[:cut])
    likelihoods = calculate_likelihood(messages[:cut], labels[:cut])
    guesses = [predict(message, priors, likelihoods) for message in messages[cut:]]
    print(compute_confusion_matrix(labels[cut:], guesses))


if __name__ == "__main__":
    main()
