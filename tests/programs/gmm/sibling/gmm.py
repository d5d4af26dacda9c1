import numpy as np
from em_steps import expectation, maximisation

ROUNDS = 100


def first_guess(k):
    theta = []
    while len(theta) < k:
        mean = np.random.normal(loc=0, scale=0.5, size=2)
        a = np.random.normal(loc=0, scale=0.5, size=(2, 2))
        theta.append({"pi": 1 / k, "mu": list(mean), "cov": list((a @ a.T).flat)})
    return theta


def gmm_clustering(samples, k):
    samples = np.array(samples)
    theta = first_guess(k)
    done = 0
    while done < ROUNDS:
        theta = maximisation(samples, expectation(samples, theta))
        done += 1
    print("weights", [round(p["pi"], 3) for p in theta])
    return [p["mu"] for p in theta], [p["cov"] for p in theta]
