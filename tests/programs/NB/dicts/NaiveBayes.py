from math import log


class NaiveBayes:
    def __init__(self, feature_values, classes):
        self.feature_values = feature_values
        self.classes = classes

    def train(self, X, y):
        self.n = len(y)
        self.class_count = dict.fromkeys(self.classes, 0)
        self.count = {k: [{} for _ in self.feature_values] for k in self.classes}
        for i in range(len(X)):
            self.class_count[y[i]] += 1
            for j, v in enumerate(X[i]):
                seen = self.count[y[i]][j]
                seen[v] = seen.get(v, 0) + 1

    def predict(self, x_new):
        best, best_score = None, float("-inf")
        for k in self.classes:
            score = log(self.class_count[k] + 1) - log(self.n + len(self.classes))
            for j, v in enumerate(x_new):
                score += log(self.count[k][j].get(v, 0) + 1)
                score -= log(self.class_count[k] + len(self.feature_values[j]))
            if score > best_score:
                best, best_score = k, score
        return best
