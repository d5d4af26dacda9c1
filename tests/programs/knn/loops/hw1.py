"""Problem 1: one test image at a time."""

import numpy as np


def distances_to(image, images):
    difference = images - image
    return np.sqrt((difference**2).sum(axis=1))


def nn(train_images, train_labels, test_images):
    train_images = np.array(train_images, dtype=np.float64)
    train_labels = np.ravel(train_labels)
    guesses = []
    for i in range(len(test_images)):
        d = distances_to(test_images[i], train_images)
        best = 0
        for j in range(len(d)):
            if d[j] <= d[best]:  # the later one wins a tie
                best = j
        guesses.append(int(train_labels[best]))
        if i % 1000 == 0:
            print("at image", i)
    return guesses


def error_rate(guesses, truth):
    wrong = sum(g != t for g, t in zip(guesses, np.ravel(truth), strict=True))
    return wrong / len(guesses)
