"""Ten folds with probabilities and per-class scores, as `mllabs evaluate MODEL FILE` gives."""

import sys

import numpy as np
from joblib import parallel_config
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_predict

kind, path = sys.argv[1:3]
if path.endswith(".arff"):
    import arff
    from sklearn.naive_bayes import CategoricalNB

    with open(path) as file:
        rows = np.array(arff.load(file, encode_nominal=True)["data"])
    X, y, model = rows[:, :-1], rows[:, -1], CategoricalNB()
else:
    import pandas as pd

    frame = pd.read_csv(path, engine="pyarrow")
    X, y = frame.iloc[:, :-1].to_numpy(), pd.factorize(frame.iloc[:, -1])[0]
    if kind == "nb":
        from sklearn.naive_bayes import GaussianNB

        model = GaussianNB()
    else:
        from sklearn.neighbors import KNeighborsClassifier
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        model = make_pipeline(StandardScaler(), KNeighborsClassifier())

folds = StratifiedKFold(10, shuffle=True, random_state=0)
with parallel_config("threading"):
    probabilities = cross_val_predict(model, X, y, cv=folds, method="predict_proba", n_jobs=-1)
predicted = probabilities.argmax(axis=1)
print(
    metrics.confusion_matrix(y, predicted),
    metrics.precision_recall_fscore_support(y, predicted, average=None),
)
print(metrics.roc_auc_score(y, probabilities, multi_class="ovr"))
print(f"Accuracy: {np.mean(predicted == y)}")
