import numpy as np


def log_gaussian(data, mean, sigma):
    lower = np.linalg.cholesky(sigma)
    white = np.linalg.solve(lower, (data - mean).T)
    return -0.5 * (white**2).sum(axis=0) - np.log(np.diag(lower)).sum() - np.log(2 * np.pi)


def e_step(data, priors, means, sigmas):
    scores = np.array([log_gaussian(data, m, s) for m, s in zip(means, sigmas, strict=True)])
    scores += np.log(priors)[:, None]
    evidence = np.logaddexp.reduce(scores, axis=0)
    return np.exp(scores - evidence), evidence.sum()


def m_step(data, posterior):
    priors = posterior.mean(axis=1)
    means = [np.average(data, axis=0, weights=w) for w in posterior]
    sigmas = [np.cov(data.T, aweights=w, bias=True) for w in posterior]
    return priors, means, sigmas


def gmm_clustering(points, n_components):
    data = np.asarray(points, dtype=float)
    priors = np.ones(n_components) / n_components
    means, sigmas = [], []
    for _ in range(n_components):
        means.append(np.random.normal(0, 0.5, 2))
        a = np.random.normal(0, 0.5, (2, 2))
        sigmas.append(np.matmul(a, a.T))

    for step in range(1, 101):
        posterior, likelihood = e_step(data, priors, means, sigmas)
        priors, means, sigmas = m_step(data, posterior)
        if step % 25 == 0:
            print(f"step {step}: log-likelihood {likelihood:.4f}")
    return [list(m) for m in means], [list(s.ravel()) for s in sigmas]
