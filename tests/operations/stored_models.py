"""Runs a trained scorer without the shipped weights, which later releases will replace."""


def trained_shares(weights, findings):
    from mlcore.scoring.profile import Profile
    from mlcore.scoring.training import load_trained

    return load_trained(weights, is_essay=False)(list(map(Profile, findings))).tolist()
