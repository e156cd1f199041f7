//! A space in a checkpoint. Nodes keep their numbers, since the keys of joint positions hold them.

use super::store::Store;
use super::table::Space;
use crate::checkpoint::{Reader, Writer};
use crate::diagnostic::Result;
use crate::engines::engine::Context;
use crate::value::GameId;

impl Space {
    /// A search may be under way. The nodes that it has open are saved as unknown.
    pub fn save(&self, out: &mut Writer<'_>) {
        out.list(self.instances.borrow().all(), |out, instance| {
            out.number(instance.game.0.into());
            out.values(instance.arguments);
        });
        out.list(self.rare.borrow().0.iter(), Writer::smith);
        // It also keeps the members of joint positions from eviction.
        out.list(self.alive.borrow().iter(), |out, &alive| out.option(alive, Writer::flag));
        self.store.borrow().save(out);
    }

    pub fn load(from: &mut Reader, context: &Context<'_>) -> Result<Self> {
        let mut space = Self::default();
        from.list::<_, ()>(|from| {
            let (game, arguments) = (GameId(from.narrow()?), from.values(context.program())?);
            space.instances.get_mut().find(context.program(), game, &arguments);
            Ok(())
        })?;
        from.list::<_, ()>(|from| from.smith().map(|value| _ = space.rare_state(value)))?;
        *space.alive.get_mut() = from.list(|from| from.option(Reader::flag))?;
        *space.store.get_mut() = Store::load(from, context.budget)?;
        Ok(space)
    }
}
