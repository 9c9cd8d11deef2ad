"""All that happens to one parameter in the next update."""

from nnviz.analysis.backprop.chain import ChainRule
from nnviz.analysis.backprop.check import checks
from nnviz.analysis.backprop.inspection import existing, inspection_of
from nnviz.analysis.backprop.update import UpdateRule
from nnviz.analysis.run_snapshot import Answers, RunSnapshot
from nnviz.messages.backprop import Derivation, DerivationRequest
from nnviz.messages.backprop_formulas import Notation


def derivation(request: DerivationRequest, snapshot: RunSnapshot) -> Answers[Derivation]:
    inspection, shape = inspection_of(snapshot, request.sample), snapshot.problem.shape
    address, notation = existing(request.address, shape), Notation(request.notation, shape)
    chain = ChainRule(inspection, notation).equations(address)
    yield None
    rule = UpdateRule(inspection, notation, address, chain[0].result)
    update, index = rule.equations(), shape.index(address)
    yield Derivation(
        step=snapshot.step,
        description=snapshot.description,
        address=address,
        chain=chain,
        update=update,
        checks=checks(inspection, address, chain[0].result, rule.gradient) if request.check else (),
        before=float(snapshot.state.parameters[index]),
        gradient=float(inspection.gradient[index]),
        after=float(inspection.after[index]),
    )
