import string
from math import log


def clean(email):
    for mark in string.punctuation:
        email = email.replace(mark, " ")
    return email.split()


def calculate_prior_probabilities(tags):
    n_spam = 0
    for tag in tags:
        if tag == "spam":
            n_spam += 1
    print("spam emails:", n_spam)
    return {"ham": (len(tags) - n_spam) / len(tags), "spam": n_spam / len(tags)}


def calculate_likelihood(emails, tags, k=0.5):
    # word -> class -> count, turned into probabilities at the end
    table = {}
    size = {"ham": 0, "spam": 0}
    for i in range(len(emails)):
        for word in clean(emails[i]):
            if word not in table:
                table[word] = {"ham": 0, "spam": 0}
            table[word][tags[i]] += 1
            size[tags[i]] += 1
    for word in table:
        for tag in size:
            table[word][tag] = (table[word][tag] + k) / (size[tag] + k * len(table))
    return table


def predict(email, prior, table):
    odds = log(prior["spam"]) - log(prior["ham"])
    for word in clean(email):
        if word not in table:
            continue
        odds += log(table[word]["spam"]) - log(table[word]["ham"])
    return "spam" if odds > 0 else "ham"


def compute_confusion_matrix(actual, guessed):
    tp = fp = fn = tn = 0
    for i in range(len(actual)):
        if guessed[i] == "spam" and actual[i] == "spam":
            tp += 1
        elif guessed[i] == "spam":
            fp += 1
        elif actual[i] == "spam":
            fn += 1
        else:
            tn += 1
    return [[tp, fn], [fp, tn]]


with open("SMSSpamCollection.tsv", encoding="utf-8") as handle:
    rows = [line.rstrip().split("\t") for line in handle]
all_tags = [row[0] for row in rows]
all_emails = [row[1] for row in rows]
my_prior = calculate_prior_probabilities(all_tags[:4000])
my_table = calculate_likelihood(all_emails[:4000], all_tags[:4000])
answers = [predict(email, my_prior, my_table) for email in all_emails[4000:]]
print(compute_confusion_matrix(all_tags[4000:], answers))
