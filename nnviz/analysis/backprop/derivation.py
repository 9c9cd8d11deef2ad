"""All that happens to one parameter in the next update."""

from nnviz.analysis.backprop.chain import Chain
from nnviz.analysis.backprop.check import checks
from nnviz.analysis.backprop.flow import existing, study_of
from nnviz.analysis.backprop.update import UpdateRule
from nnviz.analysis.moment import Answers, Moment
from nnviz.messages.backprop import Derivation, DerivationRequest
from nnviz.messages.backprop_formulas import Notation


def derivation(request: DerivationRequest, moment: Moment) -> Answers[Derivation]:
    study, shape = study_of(moment, request.sample), moment.problem.shape
    address, notation = existing(request.address, shape), Notation(request.notation, shape)
    chain = Chain(study, notation).equations(address)
    yield None
    rule = UpdateRule(study, notation, address, chain[0].result)
    update, index = rule.equations(), shape.index(address)
    yield Derivation(
        step=moment.step,
        description=moment.description,
        address=address,
        chain=chain,
        update=update,
        checks=checks(study, address, chain[0].result, rule.gradient) if request.check else (),
        before=float(moment.state.parameters[index]),
        gradient=float(study.gradient[index]),
        after=float(study.after[index]),
    )
