import '@fontsource-variable/inter/wght.css';
import '@xyflow/react/dist/base.css';
import './styles/base.css';
import './styles/runs.css';
import './styles/run.css';
import './styles/graph.css';
import './styles/timeline.css';
import './styles/inspector.css';
import { createRoot } from 'react-dom/client';
import { Route, Switch } from 'wouter';
import { RunPage } from './run/run-page.tsx';
import { RunsPage } from './runs/runs-page.tsx';

createRoot(document.getElementById('root')!).render(
  <Switch>
    <Route path="/runs/:id">{({ id }) => <RunPage key={id} id={id} />}</Route>
    <Route>
      <RunsPage />
    </Route>
  </Switch>,
);
