import sys

import numpy as np
from sklearn.linear_model import SGDClassifier

epochs, final_run = int(sys.argv[1]), "--handout" not in sys.argv
training, test = (np.loadtxt(f"input/phoneme_{p}.csv", delimiter=",") for p in ("train", "test"))
X, X_test = training[:, :-1], test[:, :-1]
if final_run:
    X, X_test = ((rows - X.mean(axis=0)) / X.std(axis=0) for rows in (X, X_test))
model = SGDClassifier(
    "log_loss",
    penalty=None,
    learning_rate="constant",
    eta0=0.02,
    max_iter=epochs,
    tol=None,
    shuffle=final_run,
    random_state=0,
)
np.savetxt("peer.labels", predicted := model.fit(X, training[:, -1]).predict(X_test), "%d")
print(f"Accuracy: {np.mean(predicted == test[:, -1])}")
